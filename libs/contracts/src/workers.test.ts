import { expect, it } from 'vitest';
import { JOB_FORMAT } from './jobs.ts';
import { EVERY_CAPABILITY, unmetNeeds } from './workers.ts';

const isolate = { runner: 'isolate' };
const c = { runner: 'process', language: 'c' };
const java = { runner: 'process', language: 'java' };
const cInDocker = { runner: 'docker', language: 'c' };

it.each([
  [[], [isolate], 'there are no workers'],
  [[['isolate']], [isolate, isolate], undefined],
  [[['isolate'], ['isolate', 'none:c']], [isolate, c], undefined],
  [[EVERY_CAPABILITY], [isolate, c, java, cInDocker], undefined],
  [[['isolate', 'docker:go']], [c, isolate, java, c], 'no worker can run c bots or java bots'],
  [
    [['isolate', 'url']],
    [isolate, c],
    'no worker can run c bots (they need a worker with bubblewrap or Docker: under Compose, put COMPOSE_PROFILES=processes in .env and run deploy/up)',
  ],
  [[['isolate']], [{ runner: 'url' }], 'no worker can run bots behind URLs (LUDUS_URL_HOSTS)'],
  [[['bubblewrap:c']], [c, cInDocker], 'no worker can run c bots under docker'],
  [[['bubblewrap:cpp']], [isolate, c], 'no worker can run isolates or c bots'],
  [
    [
      ['isolate', 'bubblewrap:c'],
      ['isolate', 'docker:java'],
    ],
    [isolate, c, java],
    'no single worker can run c bots and java bots',
  ],
])('names what workers lack (%#)', (capabilities, bots, words) => {
  const workers = capabilities.map((runners) => ({
    name: 'any',
    slots: 1,
    runners,
    jobFormat: JOB_FORMAT,
  }));
  expect(unmetNeeds(workers, bots)).toBe(words);
});
