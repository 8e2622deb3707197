import type { Conditions } from '@ludus/contracts';
import type { Referee } from '@ludus/match';
import type { GameCode } from '@ludus/programs';
import { Doubt } from '../doubt.ts';
import type { SlotPool } from './slot.ts';

/** Runs a user's game inside an isolate host, so that its code cannot hang or harm this process. */
export const hostedReferee = (
  slots: SlotPool,
  conditions: Conditions,
  game: GameCode,
): Referee => ({
  play: ({ protocols, ...start }, ask, signal = new AbortController().signal) =>
    slots.lend(signal, async (slot) => {
      const transports = protocols.map(({ transport }) => transport.kind);
      let ending = await slot.run({ kind: 'referee', game, conditions, start, transports }, signal);
      while (ending.done) {
        const step = ending.reply;
        if (step.done) return step.value;
        const answer = await ask(step.value);
        if (!slot.hasHost) break;
        ending = await slot.run({ kind: 'referee', answer }, signal);
      }
      throw new Doubt("the game's host was lost");
    }),
});
