// The store, the queue, the scheduler and the result keeper are real. The workers are stand-ins: a bot's
// name says what it does, and all that it logs or is blamed for holds that name.

import { BotRecord, readQuotas } from '@ludus/contracts';
import { Member, createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { createRandom, entrantInSeat, sampleSeed } from '@ludus/match';
import { gzipSync } from 'node:zlib';
import { tablesWith } from './backends.ts';
import { botFiles } from './files.ts';
import { openCluster } from './stand-ins.ts';

/** It depends on the seed and on the bots' code alone. */
function matchOf(bots, seed, rotation) {
  const seated = bots.map((_, seat) => bots[entrantInSeat(seat, rotation, bots.length)]);
  const shown = seated.map(({ hash }) => createRandom(seed, parseInt(hash.slice(0, 6), 16))());
  const seats = seated.map(({ name }, seat) => {
    const kind = ['crash', 'timeout', 'crash'][Math.floor(shown[seat] * 8)];
    const faults = kind && /doomed|shaky/.test(name);
    const source = { file: `${name}.js`, line: 1, text: `line of ${name}` };
    const fault = faults ? { kind, message: `${kind} of ${name}`, turn: 1, source } : null;
    const rank = 1 + shown.filter((other) => other > shown[seat]).length;
    return { rank, score: 0, fault, substitutions: 1 };
  });
  const logs = seated.map(({ name }, seat) => ({ seat, turn: 1, text: `log of ${name}` }));
  const result = { seed, turns: 1, actionHash: seed.toString(16), chanceHash: '0', seats };
  const replay = {
    format: 1,
    turns: [shown],
    cpuMicros: [],
    faults: seats.flatMap(({ fault }, seat) => (fault ? { ...fault, seat } : [])),
    substitutions: seated.map(({ name }, seat) => ({ seat, turn: 1, reason: `slip of ${name}` })),
    logs,
  };
  return { result, replay: JSON.stringify(replay) };
}

function checkOf({ bots, separately }) {
  const checks = bots.map(({ name }) =>
    name.includes('broken')
      ? { problem: `error in ${name}`, buildOutput: '' }
      : { problem: null, buildOutput: `warning in ${name}` },
  );
  if (separately) return { problem: null, checks };
  const at = checks.findIndex(({ problem }) => problem);
  const problem = at < 0 ? null : `bot "${bots[at].name}": ${checks[at].problem}`;
  return {
    problem,
    culprit: at < 0 ? undefined : at,
    checks: at < 0 ? checks : checks.slice(0, at + 1),
  };
}

export function play(job) {
  const { kind, ticket, bots, firstSample, samples, pairingMatches = Infinity } = job;
  const base = { ticket, worker: 'stand-in' };
  if (kind === 'check') return [{ ...base, kind: 'checked', ...checkOf(job) }];
  const matches =
    kind === 'listed'
      ? job.runs.flatMap(({ seeds }) => seeds.map((seed) => matchOf(bots, seed, 0)))
      : Array.from({ length: samples }, (_, offset) => sampleSeed(job.seed, firstSample + offset))
          .flatMap((seed) =>
            (job.rotation === undefined ? [...bots.keys()] : [job.rotation]).map((rotation) =>
              matchOf(bots, seed, rotation),
            ),
          )
          .slice(0, pairingMatches - firstSample * bots.length);
  const replays = gzipSync(matches.map(({ replay }) => replay).join('\n')).toString('base64');
  const results = matches.map(({ result }) => result);
  return [{ ...base, kind: 'played', results, replays, playMs: 1 }];
}

export async function openWithBots(context, size, bots, game = 'fruitbots') {
  const place = await size.locate();
  const cluster = await openCluster(context, place);
  const { api, until } = cluster;
  function upload(name, source = name, by = api) {
    const files = botFiles({ 'bot.js': `export function act() {} // source of ${source}` });
    const parameters = `greed_${source.replace(/\W/g, '_')}: { value: 1, min: 0, max: 2 }`;
    return by.uploadBot({ game, files, settings: { name, protocol: 'json', parameters } });
  }
  for (const bot of bots) await upload(bot);
  const finished = async (starting) => until((await starting).id, 'finished');
  const start = (names, matches, more) =>
    api.submit({ game, bots: names, seed: 1, matches, ...more });
  async function* lines(matches) {
    yield Buffer.from(matches.map((match) => JSON.stringify(match)).join('\n'));
  }
  return {
    ...cluster,
    place,
    game,
    async member(name, settings) {
      const quotas = readQuotas({ LUDUS_MEMBER_RUNNING: '10', ...settings });
      const member = new Member(await cluster.store.accounts.open(name), quotas);
      return createStoredApi(
        createContext(cluster.store, cluster.queue, quotas, { member: member }),
      );
    },
    upload,
    start,
    finished,
    run: (...args) => finished(start(...args)),
    list: (matches) => finished(api.submitList({ game }, lines(matches))),
    record: async (name, query = {}) => BotRecord.parse(await api.bots.record(game, name, query)),
    matches: async (id, query) => (await api.listMatches(id, { limit: 1000, ...query })).items,
    holding: (text) => tablesWith(place.location, text),
  };
}
