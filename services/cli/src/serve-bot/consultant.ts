import type { Conditions } from '@ludus/contracts';
import {
  excerpt,
  playAsync,
  sampleSeed,
  type Answer,
  type AnyAction,
  type Exchange,
  type Fault,
  type Protocol,
} from '@ludus/match';
import type { Arena } from '@ludus/runners';
import type { Problem, Serving } from '@ludus/games';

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

const SILENCE: Answer = { reply: '', cpuMs: 0, log: '', fault: undefined };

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
  const { options, onIllegal, limits } = conditions;
  const desk = serving.createDesk(options, isBuiltin);

  return (position) =>
    arena.withPlayer(conditions, hash, async (player, careful): Promise<Advice> => {
      const match = desk(position, player.protocol);
      if ('problem' in match) return match;
      const { rules, protocol, seat, ply } = match;
      const plySeed = sampleSeed(seed, ply);
      const held: string[] = [];
      let stopped = false as boolean;
      const carry = async ({ message: { text, reply } }: Exchange): Promise<Answer> => {
        held.push(text);
        if (reply === 'none') return SILENCE;
        const answer = await player.ask(held.splice(0), reply);
        stopped = answer.fault !== undefined;
        const refusal = serving.refusalIn(answer.reply);
        if (stopped || refusal === undefined) return answer;
        const message = excerpt(`refused "${text.trim()}": ${refusal}`);
        return { ...answer, fault: { kind: 'crash', message } };
      };

      player.sit(seat, plySeed, careful);
      const { replay } = await playAsync(
        {
          game: rules,
          options,
          seed: plySeed,
          protocols: [0, 1].map((each) => (each === seat ? protocol : unheard(protocol))),
          aliases: [player.alias, player.alias],
          onIllegal,
          maxLogLength: limits.logKb * 1024,
        },
        carry,
      );
      await player.leave(stopped ? undefined : held);

      const [fault] = replay.faults;
      if (fault) return { fault, log: replay.logs.map(({ text }) => text).join('') };
      const action = replay.turns[0]?.[seat] ?? null;
      if (action === null) throw new Error('the match ended before the bot was asked');
      return { action, substitutedFor: replay.substitutions[0]?.reason };
    });
}
