import type { Conditions } from '@ludus/contracts';
import type { Problem, Serving } from '@ludus/games';
import {
  excerpt,
  gameReferee,
  sampleSeed,
  type Answer,
  type AnyAction,
  type Exchange,
  type Fault,
  type Protocol,
} from '@ludus/match';
import { Sitting, startOf, type Arena } from '@ludus/runners';

export type Advice =
  | { readonly action: AnyAction; readonly substitutedFor: string | undefined }
  | { readonly fault: Fault; readonly log: string }
  | Problem;

export interface ServedBot {
  readonly hash: string;
  readonly isBuiltin: boolean;
  readonly conditions: Conditions;
  readonly seed: number;
}

/** For the seat that never gets to move. */
const unheard = (protocol: Protocol): Protocol => ({
  ...protocol,
  converse: (place) => ({ ...protocol.converse(place), open: () => [], close: () => [] }),
});

/** Asks the bot for its move in a position. It starts afresh each time, as for a match. */
export function createConsultant(
  arena: Pick<Arena, 'withPlayer'>,
  serving: Serving,
  { hash, isBuiltin, conditions, seed }: ServedBot,
): (position: unknown) => Promise<Advice> {
  const matchAt = serving.createMatchBuilder(conditions.options, isBuiltin);

  return (position) =>
    arena.withPlayer(conditions, hash, async (player, careful): Promise<Advice> => {
      const match = matchAt(position, player.protocol);
      if ('problem' in match) return match;
      const { rules, protocol, seat, ply } = match;
      const plySeed = sampleSeed(seed, ply);
      const sitting = new Sitting(player);
      const ask = async (exchange: Exchange): Promise<Answer> => {
        const { text, reply } = exchange.message;
        const answer = await sitting.ask(exchange);
        const refusal = reply === 'none' ? undefined : serving.refusalIn(answer.reply);
        if (answer.fault || refusal === undefined) return answer;
        const message = excerpt(`refused "${text.trim()}": ${refusal}`);
        return { ...answer, fault: { kind: 'crash', message } };
      };

      player.sit(seat, plySeed, careful);
      const protocols = [0, 1].map((each) => (each === seat ? protocol : unheard(protocol)));
      const start = { ...startOf(conditions, plySeed, [player, player]), protocols };
      const { replay } = await gameReferee(rules).play(start, ask);
      await sitting.leave();

      const [fault] = replay.faults;
      if (fault) return { fault, log: replay.logs.map(({ text }) => text).join('') };
      const action = replay.turns[0]?.[seat] ?? null;
      if (action === null) throw new Error('the match ended before the bot was asked');
      return { action, substitutedFor: replay.substitutions[0]?.reason };
    });
}
