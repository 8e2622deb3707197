import { STORES, runSql } from '#test/backends.ts';
import { createFirstSchema } from '#test/first-schema.ts';
import { describe, expect, it } from 'vitest';
import { Store } from '../store.ts';

const entrants = ['ada', 'ada": x', 'bob'].map((name) => ({
  name,
  bot: 'builtin:random',
  hash: '0',
}));
const spec = JSON.stringify({ kind: 'tournament', conditions: { game: 'uno' }, entrants });
const row = (id, status, requestHash, error) =>
  `('${id}', 'uno', '${status}', 0, 0, 0, '${requestHash}', 0, '${spec}', '{}', '${error}')`;

describe.each(STORES)('$name', ({ available, locate }) => {
  it.runIf(available)(
    'tells stored builds from tournaments, and finds the bot that a rejection is about',
    async (context) => {
      const location = await locate();
      await createFirstSchema(location);
      await runSql(
        location,
        `insert into evaluations (id, game, status, planned, played, stale, request_hash, created_at, spec, summary, error) values
        ${row('build', 'failed', 'build', 'a batch failed')}, ${row('refused', 'rejected', 'f00d', 'bot "bob": it names "ada"')},
        ${row('broken', 'rejected', 'f00d', 'the game is broken')},
        ${row('posing', 'rejected', 'f00d', 'bot "ada": x": secret')}`,
      );

      const store = await Store.open(location);
      context.onTestFinished(() => store.close());
      expect(
        await Promise.all(
          ['build', 'refused', 'broken', 'posing'].map((id) => store.evaluations.get(id)),
        ),
      ).toMatchObject([
        { spec: { kind: 'build' }, culprit: null },
        { spec: { kind: 'tournament' }, culprit: 2 },
        { spec: { kind: 'tournament' }, culprit: null, error: 'the game is broken' },
        { spec: { kind: 'tournament' }, culprit: null, error: 'bot "ada": x": secret' },
      ]);
    },
  );
});
