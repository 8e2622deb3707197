// Reads all that a store holds, as an admin sees it over REST.

import { hash } from 'node:crypto';

const short = (value) => hash('sha256', JSON.stringify(value)).slice(0, 12);

async function byKey(keys, read) {
  const entries = [];
  for (const key of keys) entries.push([key, await read(key)]);
  return Object.fromEntries(entries);
}

/** Hashes of a match's replay and logs. The fields are picked, so that a new one changes nothing. */
export async function readReplay(admin, id) {
  const [{ turns, cpuMicros, faults, substitutions }, logs] = await Promise.all([
    admin.get(`matches/${id}/replay`),
    admin.get(`matches/${id}/logs`),
  ]);
  return {
    replay: short([
      turns,
      cpuMicros,
      faults.map(({ seat, turn, kind, message }) => [seat, turn, kind, message]),
      substitutions.map(({ seat, turn, reason }) => [seat, turn, reason]),
    ]),
    logs: logs.length > 0 ? short(logs.map(({ seat, turn, text }) => [seat, turn, text])) : null,
  };
}

async function readEvaluation(admin, id) {
  const evaluation = await admin.get(`evaluations/${id}`);
  const matches = await admin.getAll(`evaluations/${id}/matches`);
  const judged = evaluation.spec.kind === 'judge';
  return {
    evaluation,
    matches,
    replays: await byKey(
      matches.map((match) => match.id),
      (match) => readReplay(admin, match),
    ),
    ...(judged && { verdicts: await admin.getAll(`evaluations/${id}/verdicts`) }),
  };
}

export const botRoute = ({ game, name, version }) =>
  `bots/${game}/${encodeURIComponent(`${name}@${version}`)}`;

export async function readStore(admin, { ids, repeat }) {
  const bots = await admin.getAll('bots');
  const ladders = await admin.getAll('ladders');
  return {
    listed: (await admin.getAll('evaluations')).map(({ id }) => id),
    evaluations: await byKey(Object.keys(ids), (label) => readEvaluation(admin, ids[label])),
    bots,
    sources: await byKey(bots.map(botRoute), (route) => admin.get(`${route}/source`)),
    builds: await byKey(bots.map(botRoute), (route) => admin.get(`${route}/build`)),
    ladders: await byKey(
      ladders.map(({ name }) => name),
      async (name) => ({
        ladder: await admin.get(`ladders/${name}`),
        history: await admin.get(`ladders/${name}/history`),
      }),
    ),
    tokens: await admin.getAll('tokens'),
    repeat: await admin.get(repeat),
  };
}
