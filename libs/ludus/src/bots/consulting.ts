// A bot that is asked for one move at a time, in positions that come from outside.

import { InputError, type Conditions } from '@ludus/contracts';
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
import { packBuiltin } from '@ludus/programs';
import { Sitting, startOf, type Arena } from '@ludus/runners';
import type { GivenGame } from '../games/games.ts';
import type { Ludus } from '../ludus.ts';
import { startBot, type TrialFields } from './trials.ts';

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

/** A bot that gives its move in any position, for a game that has an HTTP API. */
export async function consultBot(ludus: Ludus, game: GivenGame, fields: TrialFields) {
  const serving = ludus.games.latest.find((each) => each === game)?.serving;
  if (!serving) throw new Error(`${game.rules.name} has no HTTP API of its own`);
  if ((fields.openings ?? fields.book ?? fields.tc ?? fields.referee) !== undefined)
    throw new InputError(
      'a served bot is asked for one move at a time, so it has no openings or clock',
    );
  const { arena, conditions, bot, seed } = await startBot(ludus, game, fields);
  const { name, hash } = bot;
  const isBuiltin = game.builtinBots.some((each) => packBuiltin(game, each).hash === hash);
  const consult = createConsultant(arena, serving, { hash, isBuiltin, conditions, seed });
  return { name, serving, consult };
}
