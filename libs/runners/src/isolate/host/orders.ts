// What a host does with its bots.

import type { GameCatalog } from '@ludus/games';
import { SILENCE, playSync, type Answer, type Exchange, type Game } from '@ludus/match';
import { seedAndRotation } from '@ludus/match/node';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Batch } from '../../batch.ts';
import {
  bySeat,
  grantOf,
  joinAnswers,
  recordOf,
  startOf,
  type Played,
} from '../../match-record.ts';
import {
  flushFrames,
  queueFrame,
  allowanceMbOf,
  type AskOrder,
  type ControlOrder,
  type PlayOrder,
  type Replies,
  type Timing,
} from '../wire.ts';
import { SeatWatch } from '../../seat-watch.ts';
import { BotIsolate, UsedIsolateTimeout } from './bot-isolate.ts';
import { createIsolate } from './compiled-bot.ts';
import { Guard } from './guard.ts';
import { Recording } from './recording.ts';

/**
 * A bot can find a little randomness besides its clock, such as the depth of its stack. So a pairing's
 * first matches are always announced, which covers a judging's, and a slot watches bots that have cost it a host.
 * Announcing the start of every later order too would slow quick bots.
 */
const ANNOUNCED_WHEN_FAST = { matches: 100, callsInOrder: 1000 };

/** Waking the parent for every quick match would cost a tenth of the match. */
const BUNDLE_MS = 50;

function playOne(
  order: PlayOrder,
  game: Game,
  byEntrant: readonly BotIsolate[],
  start: { match: number; seed: number; rotation: number },
  recording: Recording,
): Played {
  const { match, seed, rotation } = start;
  const seated = bySeat(byEntrant, rotation);
  const calls = seated.map(() => 0);
  const watches = seated.map(() => new SeatWatch());
  const carry = (exchange: Exchange): Answer => {
    const { seat, message, budgetMs } = exchange;
    const call = { seat, number: (calls[seat] = (calls[seat] ?? 0) + 1), budgetMs };
    const isolate = seated[seat];
    if (!isolate) throw new Error(`there is no seat ${seat}`);
    const answer = recording.answer(call, (again) => {
      for (const verdict of order.verdicts)
        if (verdict.seat === seat && verdict.number === call.number) return verdict.answer;
      return isolate.ask(message.text, call, again);
    });
    watches[seat]?.note(exchange, answer);
    return answer;
  };
  const grants = seated.map((isolate) => grantOf(order, byEntrant.indexOf(isolate)));
  seated.forEach((isolate, seat) => {
    isolate.sit({ seat, seed, parameters: grants[seat]?.parameters }, order.end - match);
  });
  try {
    const played = playSync({ ...startOf(order.conditions, seed, seated, grants), game }, carry);
    for (const isolate of seated) isolate.stand();
    return recordOf(played, seed, watches);
  } catch (error) {
    if (!(error instanceof UsedIsolateTimeout)) throw error;
    for (const isolate of seated) isolate.dispose();
    recording.rewind(error.seat, error.fault);
    return playOne(order, game, byEntrant, start, recording);
  }
}

/** Sends each match to the parent. Every match is played synchronously, from its start to its end. */
export async function playMatches(
  games: GameCatalog,
  order: PlayOrder,
  gauge: Int32Array,
  onSeed: (seed: number) => void,
): Promise<void> {
  const { conditions, programs, mode } = order;
  const { rules } = games.requireCode(conditions);
  const guard = new Guard(gauge, conditions.limits, mode);
  const isolates = programs.map((program) => new BotIsolate(games, program, conditions, guard));
  const batch = new Batch(order, programs.length, order.allowance);
  let flushAt = performance.now() + BUNDLE_MS;
  let calls = 0;
  const playNext = async () => {
    const match = batch.next;
    const start = { match, ...seedAndRotation(order, match, programs.length) };
    onSeed(start.seed);
    const early = match < ANNOUNCED_WHEN_FAST.matches && calls < ANNOUNCED_WHEN_FAST.callsInOrder;
    const recording = new Recording(
      mode !== 'fast' || order.watched || early,
      match === order.first ? order.firstPlay : undefined,
    );
    const played = playOne(order, rules, isolates, start, recording);
    calls += recording.length;
    batch.count(played);
    queueFrame({ kind: 'match', result: played.result }, played.replay);
    if (mode === 'fast' && performance.now() < flushAt) return;
    flushFrames();
    // Node frees some native handles only between turns of its event loop.
    await nextTurn();
    flushAt = performance.now() + BUNDLE_MS;
  };
  await batch.play(playNext).finally(() => {
    for (const isolate of isolates) isolate.dispose();
    guard.close();
  });
}

/** The one bot of a host whose referee is elsewhere. */
export class LoneBot {
  private readonly guard: Guard;
  private readonly isolate: BotIsolate;
  private calls = 0;

  constructor(
    games: GameCatalog,
    { conditions, program, mode }: NonNullable<AskOrder['load']>,
    gauge: Int32Array,
  ) {
    this.guard = new Guard(gauge, conditions.limits, mode);
    this.isolate = new BotIsolate(games, program, conditions, this.guard);
  }

  ask({ sit, exchanges, again }: AskOrder): Replies['ask'] {
    const { isolate } = this;
    if (sit) {
      isolate.stand();
      isolate.sit(sit);
    }
    let answer = SILENCE;
    const timings: Timing[] = [];
    for (const [index, { seat, message, budgetMs }] of exchanges.entries()) {
      const call = { seat, number: ++this.calls, budgetMs };
      const { clock, ...last } = isolate.ask(message.text, call, again?.[index]);
      timings.push({ cpuMs: last.cpuMs, clock });
      answer = joinAnswers(answer, last);
      if (answer.fault) break;
    }
    return { answer, timings };
  }

  dispose(): void {
    this.isolate.dispose();
    this.guard.close();
  }
}

/** The memory is allocated and never touched, which would only provoke the OOM killer. */
export function takeAllowances({ memoryMb, seats }: ControlOrder): void {
  const pieceMb = 64;
  const pieces = Math.ceil((seats * allowanceMbOf(memoryMb)) / pieceMb);
  const held = Array.from({ length: pieces }, () => new ArrayBuffer(pieceMb * 2 ** 20));
  const isolates = Array.from({ length: seats }, () => createIsolate(memoryMb));
  // A timeout needs a thread, as a bot's call does.
  for (const isolate of isolates) isolate.createContextSync().evalSync('0', { timeout: 600_000 });
  for (const isolate of isolates) isolate.dispose();
  held.length = 0;
}
