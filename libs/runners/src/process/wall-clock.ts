// Which processes think by the wall clock. An isolate's clock runs on its CPU time, so none of those does.

import { limitsSearch, paceOf, type Conditions, type Pace } from '@ludus/contracts';
import type { Protocol } from '@ludus/match';
import { readsWallClock } from '@ludus/programs';
import type { BuiltBot } from './builder.ts';

/** Looking takes a pass over all of a bot's files. */
const readers = new WeakMap<BuiltBot, boolean>();

/** Whether it is told how much time it has. */
export const isOnClock = ({ engine }: Protocol, pace: Pace) =>
  pace.tc !== undefined || (engine !== undefined && !limitsSearch(pace));

export function watchesWallClock(
  built: BuiltBot,
  protocol: Protocol,
  conditions: Conditions,
  own: Pace | undefined,
): boolean {
  const { clock } = built.bot.manifest;
  if (clock !== undefined) return clock === 'wall';
  if (protocol.engine) return isOnClock(protocol, paceOf(conditions, own));
  const reads = readers.get(built) ?? readsWallClock(built.bot);
  readers.set(built, reads);
  return reads;
}
