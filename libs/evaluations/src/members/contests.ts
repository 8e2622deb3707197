import { InputError } from '@ludus/contracts';
import { versionOf, type BotKey, type Store } from '@ludus/store';
import type { Kinds } from '../kinds/index.ts';
import { isClosed } from '../kinds/ladder/contest.ts';
import { rosterOf } from '../kinds/ladder/roster.ts';

/**
 * After the deadline, to take an entry out would be to change who wins among the rest. A final that has not ended may
 * yet have to be held anew, from the ladder's entries.
 */
export async function refuseWithdrawal(store: Store, kinds: Kinds, bot: BotKey): Promise<void> {
  for (const contest of await store.ladders.undecidedIn(bot.game)) {
    if (!isClosed(contest)) continue;
    const roster = rosterOf(await kinds.get(store, contest.id));
    const entered = roster.botsOf(roster.entered);
    if (entered.some((entrant) => versionOf(entrant.bot).name === bot.name))
      throw new InputError(
        `"${bot.name}" is an entry of ${contest.name}, whose deadline has passed. Until its final has ended, only an admin can delete it`,
        'conflict',
      );
  }
}
