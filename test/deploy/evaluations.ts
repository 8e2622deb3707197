// Evaluations on a deployment, each checked against the same command on this machine.

import { expect } from 'vitest';
import { ludus, ludusJson } from '../command.ts';
import { tempFolder } from '../files.ts';

const ISOLATES = 'run fruitbots builtin:random builtin:nearest --matches 2000';
/** Connect 4 bots that fill the columns from the left. */
const PROCESS_BOTS = {
  'compiled.c': `#include <stdio.h>
int main(void) {
  int heights[10] = {0}, column;
  while (scanf("%d", &column) == 1 && column < 10) {
    heights[column]++;
    for (column = 1; heights[column] >= 5; column++);
    heights[column]++;
    printf("%d\\n", column);
    fflush(stdout);
  }
}
`,
};

export const clusterOf = async ({ LUDUS_SERVER, LUDUS_TOKEN }, route = 'cluster') => {
  const headers = { authorization: `Bearer ${LUDUS_TOKEN}` };
  return (await fetch(`${LUDUS_SERVER}/api/v1/${route}`, { headers })).json();
};

export const slotsOf = async (client) =>
  (await clusterOf(client)).workers.map(({ slots }) => slots);

let alone;

/**
 * Takes each step while an evaluation is under way. So that one always is, however quick the machine,
 * the same evaluation is played again and again until the last step is done.
 */
export async function expectUndisturbed(client, ...steps) {
  const { digest, matches } = await (alone ??= ludusJson(ISOLATES));
  const ended = [];
  let stepping = true;
  async function play() {
    do ended.push(await ludus(`${ISOLATES} --fresh --json`, { env: client }));
    while (stepping && ended.at(-1).status === 0);
  }
  async function isUnderWay() {
    const [latest] = (await clusterOf(client, 'evaluations?limit=1')).items;
    return latest?.status === 'running' && latest.played > 0;
  }
  const playing = play();
  try {
    for (const step of steps) {
      await expect.poll(async () => ended.some(({ status }) => status) || isUnderWay()).toBe(true);
      await step();
    }
  } finally {
    stepping = false;
    await playing;
  }
  for (const { status, stdout, stderr } of ended) {
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ digest, matches, reused: 0 });
  }
  console.log(`${ended.length} evaluations of ${matches} matches had the local digest`);
}

/** The starter bots of these languages, and one in C, play each other without a fault. */
export async function expectProcessesToPlay(client, languages) {
  const cwd = tempFolder(PROCESS_BOTS);
  for (const language of languages)
    await ludusJson(`new connect4 ${language.replace('++', 'pp')} --language ${language}`, { cwd });
  const bots = [...Object.keys(PROCESS_BOTS), ...languages.map((each) => each.replace('++', 'pp'))];
  const command = `run connect4 ${bots.join(' ')} --matches 12`;
  const { digest, standings } = await ludusJson(command, { cwd, env: client });
  expect(standings.flatMap(({ faults }) => Object.values(faults)).filter(Boolean)).toEqual([]);
  expect(digest).toBe((await ludusJson(`${command} --sandbox none`, { cwd })).digest);
}
