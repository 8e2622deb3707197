// Whether a bot can start at all. Its other faults are results.

import type { Conditions } from '@ludus/contracts';
import type { GameCatalog } from '@ludus/games';
import {
  SILENCE,
  matchSteps,
  type Answer,
  type Exchange,
  type Fault,
  type Protocol,
} from '@ludus/match';
import type { Program } from '@ludus/programs';
import { START_ATTEMPTS, startOf, type Seated } from '../../match-record.ts';
import type { CheckOrder } from '../wire.ts';
import { BotIsolate } from './bot-isolate.ts';
import { Guard } from './guard.ts';

/** For each call. A bot that takes longer to start is let through to its matches. */
const CHECK_MS = 1000;

/** A user's game is left out of it, so that no bot is refused for what the game does. */
function* openingOf(
  games: GameCatalog,
  conditions: Conditions,
  protocol: Protocol,
  seed: number,
): Generator<Omit<Exchange, 'budgetMs'>, unknown, Answer> {
  const { gameHash, options } = conditions;
  if (gameHash === undefined) {
    const game = games.requireCode(conditions).rules;
    const seats = new Array<Seated>(game.seats.min).fill({ protocol });
    return yield* matchSteps({ ...startOf(conditions, seed, seats), game, opening: [] });
  }
  const seats = games.findFacts(conditions)?.rules.seats.min ?? 2;
  for (const message of protocol.converse({ seat: 0, seats, options }).open(null))
    if ((yield { seat: 0, message }).fault) break;
  return undefined;
}

/** Those that the original framework has and Ludus lacks, and that the code may use. */
function absentGlobalsIn({ parts }: Program, { transport }: Protocol): readonly string[] {
  const absent = transport.kind === 'function' ? transport.framework?.absentGlobals : undefined;
  return (absent ?? []).filter((name) =>
    parts.some(({ code }) => code.includes(`${name}.`) || code.includes(`${name}(`)),
  );
}

const placeOf = ({ source }: Fault) =>
  source ? `\n  ${source.file}:${source.line}  ${source.text}` : '';

function whyNoStart(
  games: GameCatalog,
  { conditions, program }: CheckOrder,
  gauge: Int32Array,
  seed: number,
) {
  const guard = new Guard(gauge, conditions.limits, 'careful');
  const isolate = new BotIsolate(games, program, conditions, guard);
  const { protocol } = isolate;
  const steps = openingOf(games, conditions, protocol, seed);
  // Such a use may be in code that never runs, so only a move can tell.
  const absent = absentGlobalsIn(program, protocol);
  const triesMove = absent.length > 0;
  let fault: Fault | undefined;
  let calls = 0;
  try {
    isolate.sit({ seat: 0, seed });
    for (let step = steps.next(); !step.done;) {
      const { seat, message } = step.value;
      if (seat !== 0 && !triesMove) break;
      const answer =
        seat === 0
          ? isolate.ask(message.text, { seat, number: ++calls, budgetMs: CHECK_MS })
          : SILENCE;
      fault = answer.fault;
      if (fault || (triesMove && message.reply !== 'none')) break;
      step = steps.next(answer);
    }
  } finally {
    isolate.dispose();
    guard.close();
  }

  if (isolate.missingEntryPoint) return `it defines no function ${isolate.missingEntryPoint}`;
  if (fault?.kind !== 'crash') return undefined;
  const { message } = fault;
  if (calls === 1) return `it cannot start, since loading it fails: ${message}${placeOf(fault)}`;
  const needed = absent.find((name) => message === `ReferenceError: ${name} is not defined`);
  return (
    needed &&
    `it cannot move without ${needed}, which only the framework's page has: take out what uses that${placeOf(fault)}`
  );
}

/** Starts the bot in the first seat, and says why if that fails every time. */
export function checkProgram(
  games: GameCatalog,
  order: CheckOrder,
  gauge: Int32Array,
): string | undefined {
  for (let seed = 0; ; seed++) {
    const problem = whyNoStart(games, order, gauge, seed);
    if (problem === undefined || seed + 1 === START_ATTEMPTS) return problem;
  }
}
