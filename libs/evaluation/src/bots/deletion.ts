// A bot leaves its evaluations one transaction at a time, and its versions go last. So a deletion that
// is cut short leaves every evaluation sound, and can be asked for again.

import { InputError, type BotDeletion } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { BotKey, Store } from '@ludus/store';
import { withdraw } from '../halt.ts';
import { refreshSummary } from '../summary.ts';
import { takeOut } from './removal.ts';

class EnteredMeanwhile extends Error {}

/** The number of versions, or nothing if the bot has entered another evaluation. */
function dropVersions(store: Store, bot: BotKey): Promise<number | undefined> {
  return store
    .transaction(async (store) => {
      const versions = await store.erasure.dropBot(bot);
      if ((await store.entries.evaluationsOf(bot)).length > 0) throw new EnteredMeanwhile();
      return versions;
    })
    .catch((error: unknown) => {
      if (error instanceof EnteredMeanwhile) return undefined;
      throw error;
    });
}

const MAX_ROUNDS = 10;

export async function deleteBot(store: Store, queue: Queue, bot: BotKey): Promise<BotDeletion> {
  const [changed, deleted] = [new Set<string>(), new Set<string>()];
  let matches = 0;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    for (const { id } of await store.entries.evaluationsOf(bot)) {
      const removal = await store.withEvaluation(id, (store, locked) =>
        takeOut(store, locked, bot),
      );
      if (!removal) continue;
      matches += removal.matches;
      if (removal.fate !== 'unlisted') (removal.fate === 'changed' ? changed : deleted).add(id);
      if (removal.unwanted.length > 0) await withdraw(queue, id, removal.unwanted);
    }
    const versions = await dropVersions(store, bot);
    if (versions === undefined) continue;

    for (const id of changed) {
      const evaluation = await store.evaluations.find('id', id);
      if (evaluation) await refreshSummary(store, evaluation);
    }
    await store.erasure.purgeLog();
    // The change is stored, and the scheduler's next tick finds it in any case.
    await queue.signal({ kind: 'changed' }).catch(() => undefined);
    return {
      versions,
      matches,
      changedEvaluations: [...changed],
      deletedEvaluations: [...deleted],
    };
  }
  throw new InputError(
    `"${bot.name}" keeps being entered in new evaluations; stop that, and delete it again`,
    'conflict',
  );
}
