import { LadderName, parseInput, type Ladder, type LadderApi } from '@ludus/contracts';
import type { PlaceFlags } from '../flags.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';
import { withWorkspace } from '../../../../libs/ludus/src/workspace.ts';

export const parseLadderName = (text: string) => parseInput(LadderName, text, "a ladder's name");

/** For what needs a ladder that exists, so no store is created. */
export function withLadder<Value>(
  name: string,
  flags: PlaceFlags,
  work: (ladders: LadderApi, name: string) => Promise<Value>,
): Promise<Value> {
  const parsed = parseLadderName(name);
  return withWorkspace(readSettings(flags), 'read', ({ api }) => work(api.ladders, parsed));
}

export const fetchLadder = (name: string, flags: PlaceFlags): Promise<Ladder> =>
  withLadder(name, flags, (ladders, name) => ladders.get(name));
