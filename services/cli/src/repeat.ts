import { LudusClient } from '@ludus/client';
import {
  conditionsOfRepeat,
  requireSeed,
  toPlayedRepeat,
  type LudusApi,
  type PlayedRepeat,
} from '@ludus/contracts';
import { settingsFor, withArena } from './local-arena.ts';
import { playOne } from './play-one.ts';
import type { Settings } from './settings.ts';
import { botsBySeat, requireSources, type Stored } from './stored-match.ts';

/** On a server by one of its workers, since another's bot may not be fetched. */
export async function repeatMatch(
  api: LudusApi,
  settings: Settings,
  stored: Stored,
): Promise<PlayedRepeat> {
  const { match } = stored;
  requireSources(stored);
  if (api instanceof LudusClient) return api.playAgain(match.id, 0);
  const conditions = conditionsOfRepeat(stored.conditions, 0);
  const first = { sample: 0, rotation: 0 };
  const again = await withArena(api, settingsFor([stored.spec.kind], settings), (arena) =>
    playOne(
      arena,
      { conditions, seed: [requireSeed(match, stored.spec)] },
      first,
      botsBySeat(stored),
    ),
  );
  const result = { actionHash: again.actionHash, seats: [...again.match.seats] };
  return toPlayedRepeat(stored, 0, result, again.replay);
}
