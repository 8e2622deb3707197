import { allPages, readQuotas } from '@ludus/contracts';
import { createContext, openStore } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { describe, expect, it, onTestFinished } from 'vitest';
import { STORES, recordingLogger, runSql, tablesWith } from './backends.ts';
import { tempFolder } from './files.ts';
import { readPinned, readPinnedText } from './released/release.ts';
import { loadReleasedStore } from './released/store.ts';

async function openApi(location) {
  const [store, queue] = [await openStore(location), await openQueue(undefined, recordingLogger())];
  onTestFinished(() => Promise.all([store.close(), queue.close()]));
  return createStoredApi(createContext(store, queue, readQuotas({})));
}

async function readAll(api, id) {
  const matches = [];
  for await (const page of allPages((query) => api.listMatches(id, query))) matches.push(...page);
  const { items: verdicts } = await api.listVerdicts(id, { limit: 100 });
  const evaluation = await api.getEvaluation(id);
  // A ladder's order is among the bots in play, and so moves up when one leaves.
  if (evaluation.spec.kind === 'ladder')
    for (const standing of evaluation.summary.standings) standing.aheadOf = null;
  return { evaluation, matches, verdicts };
}

/** With the bots' names made alike, and without the spec, whose entrants lose their content. */
const figuresOf = (answers, names) =>
  JSON.parse(JSON.stringify(answers), (key, value) => {
    if (['spec', 'parameters', 'values', 'problem', 'buildOutput'].includes(key)) return undefined;
    return typeof value === 'string' && names.test(value) ? 'its' : value;
  });

describe.each(STORES.filter(({ available }) => available))(
  "the release's $name store",
  (engine) => {
    it("loses members' bots, and no figure", async () => {
      const { location, ids } = await loadReleasedStore(engine);
      const api = await openApi(location);
      const read = async () => {
        const answers = { history: await api.ladders.history('club', {}) };
        for (const [label, id] of Object.entries(ids)) answers[label] = await readAll(api, id);
        return answers;
      };
      const before = await read();
      const bots = ['ada-bot', 'brian-bot', 'unbuilt', 'stacker'];
      for (const bot of bots)
        expect((await api.bots.delete('connect4', bot)).waitingFor).toEqual([]);
      expect(await tablesWith(location, ...bots)).toEqual([]);
      const after = await read();
      const names = /^(ada-bot|brian-bot|unbuilt|stacker|deleted:)/;
      expect(figuresOf(after, names)).toEqual(figuresOf(before, names));
      expect(after.judging.verdicts.map(({ bot, owner }) => [bot, owner]).slice(0, 2)).toEqual([
        ['deleted:1', 'ada'],
        ['deleted:2', 'brian'],
      ]);
      expect(await api.ladders.rebuild('club')).toMatchObject({ agrees: true });
    });
  },
);

it('opens the evaluations that the release took a bot out of, and deletes another', async () => {
  const location = { dataFolder: tempFolder() };
  await runSql(location, readPinnedText('after-deletion.sql.gz'));
  const api = await openApi(location);
  const pinned = Object.values(readPinned('after-deletion.json.gz'));
  const read = () => Promise.all(pinned.map(({ evaluation }) => readAll(api, evaluation.id)));
  const kept = ({ evaluation: { status, played, summary }, matches, verdicts }) => ({
    ...{ status, played, matches, verdicts },
    digest: summary.digest,
    crossTable: summary.crossTable,
  });
  const before = await read();
  expect(before.map(kept)).toMatchObject(pinned.map(kept));

  await api.bots.delete('connect4', 'chatty');
  const names = /^(chatty|deleted:)/;
  expect(figuresOf(await read(), names)).toEqual(figuresOf(before, names));
  expect(await tablesWith(location, 'I choose')).toEqual([]);

  // Its tuning cannot be played again, so it keeps the values that it found.
  const { evaluation, matches } = before.find((each) => each.evaluation.spec.kind === 'tune');
  await api.workers.void(matches[0].worker, { evaluation: evaluation.id });
  const { played, planned } = await api.getProgress(evaluation.id);
  expect([played < evaluation.played, planned]).toEqual([true, played]);
  expect((await api.cancel(evaluation.id)).summary.tuning).toEqual(evaluation.summary.tuning);
});
