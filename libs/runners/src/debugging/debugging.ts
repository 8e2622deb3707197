// One bot of a match that its author plays again to debug it. Nothing of such a match is stored.

import type { Conditions } from '@ludus/contracts';
import type { Exchange } from '@ludus/match';
import type { Player } from '../table/player.ts';

/** A command, such as valgrind, under which a bot runs outside any sandbox. */
export interface Wrapper {
  /** As a shell reads it. The bot's own command follows. */
  readonly command: string;
  /** What the two write to standard error, as it comes. */
  readonly onOutput: (text: string) => void;
  readonly onNotice: (message: string) => void;
  /** It has ended by itself, and not with status 0. */
  readonly onFailure: (how: string) => void;
}

/** This entrant is not timed. */
export interface Debugging {
  readonly entrant: number;
  readonly wrapper?: Wrapper | undefined;
}

/** The most that a sandbox can be asked to allow. */
const UNTIMED_MS = 3_600_000;

const unhurried = (exchange: Exchange): Exchange => ({ ...exchange, budgetMs: UNTIMED_MS });

/** The same bot in the same sandbox. Its time is reported as none, so neither a clock nor a referee holds it against it. */
export const untimed = (player: Player): Player => ({
  protocol: player.protocol,
  alias: player.alias,
  declared: player.declared,
  footprintMb: player.footprintMb,
  get usable() {
    return player.usable;
  },
  sit: (...place) => player.sit(...place),
  ask: async (held, prompt, onMove) => ({
    ...(await player.ask(held.map(unhurried), unhurried(prompt), onMove)),
    cpuMs: 0,
  }),
  leave: (held) => player.leave(held.map(unhurried)),
  close: () => player.close(),
});

/** Why no bot can go untimed under these conditions. */
export const whyAlwaysTimed = ({ referee }: Conditions) =>
  referee?.protocol === 'command'
    ? 'its referee times the bots itself, and Ludus cannot stop that clock'
    : undefined;
