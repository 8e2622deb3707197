// The isolate host process; wire.ts says who runs where.

import { GameCatalog } from '@ludus/games';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Doubt } from '../../match-record.ts';
import { GAUGE, type CheckOrder, type Frame, type Order, type PlayOrder } from '../wire.ts';
import { DoubtfulFault } from './bot-isolate.ts';
import { checkProgram } from './check.ts';
import { flushFrames, queueFrame, sendFrame } from './frames.ts';
import { Guard, rssMb } from './guard.ts';
import { LoneBot } from './lone-bot.ts';
import { playMatches, takeAllowances } from './orders.ts';
import { OwnGames } from './own-game.ts';

/** Waking the parent for every quick match would cost a tenth of the match. */
const BUNDLE_MS = 50;

async function play(order: PlayOrder, guard: Guard): Promise<void> {
  let flushAt = performance.now() + BUNDLE_MS;
  for (const { result, replay } of playMatches(games, order, guard, ownGames.beginMatch)) {
    queueFrame({ kind: 'match', result }, replay);
    if (order.mode !== 'fast' || performance.now() >= flushAt) {
      flushFrames();
      // Node frees some native handles only between turns of its event loop.
      await nextTurn();
      flushAt = performance.now() + BUNDLE_MS;
    }
  }
}

async function playOrCheck(order: PlayOrder | CheckOrder, gauge: Int32Array): Promise<Frame> {
  const guard = new Guard(
    gauge,
    order.conditions.limits,
    order.kind === 'check' ? 'careful' : order.mode,
  );
  try {
    if (order.kind === 'check')
      return { kind: 'done', problem: checkProgram(games, order, guard), rssMb: rssMb() };
    await play(order, guard);
    return { kind: 'done', rssMb: rssMb() };
  } finally {
    guard.close();
  }
}

let loneBot: LoneBot | undefined;

async function carryOut(order: Order, gauge: Int32Array): Promise<Frame> {
  try {
    if (order.game) ownGames.learn(order.game);
    if (order.kind === 'referee') return ownGames.referee(order);
    if (order.kind === 'conform')
      return { kind: 'conformance', reports: ownGames.conform(order.conditions) };
    if (order.kind === 'control') {
      takeAllowances(order);
      return { kind: 'done', rssMb: rssMb() };
    }
    if (order.kind !== 'ask') return await playOrCheck(order, gauge);
    if (order.load) {
      loneBot?.dispose();
      loneBot = new LoneBot(games, order.load, gauge);
    }
    if (!loneBot) throw new Error('no bot is loaded');
    return loneBot.ask(order);
  } catch (error) {
    if (error instanceof DoubtfulFault)
      return { kind: 'doubt', reason: error.message, fault: error.fault };
    if (error instanceof Doubt) return { kind: 'doubt', reason: error.message };
    return ownGames.blame(error) ?? { kind: 'error', message: String(error) };
  }
}

const gauge = new Int32Array(new SharedArrayBuffer(GAUGE.length * Int32Array.BYTES_PER_ELEMENT));
const games = new GameCatalog();
const ownGames = new OwnGames(games, gauge);
const watchdog = new Worker(new URL('isolate-watchdog.js', import.meta.url), {
  workerData: gauge,
  execArgv: [],
});
await once(watchdog, 'message');
sendFrame({ kind: 'ready' });

for await (const line of createInterface({ input: process.stdin })) {
  sendFrame(await carryOut(JSON.parse(line) as Order, gauge));
}
// The watchdog never returns, and an orderly exit would wait for it.
process.kill(process.pid, 'SIGKILL');
