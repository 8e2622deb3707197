// The isolate host process; wire.ts says who runs where.

import { GameCatalog } from '@ludus/games';
import { OpeningError } from '@ludus/match';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';
import { Doubt } from '../../doubt.ts';
import { GAUGE, sendFrame, type Frame, type Order, type Reply } from '../wire.ts';
import { DoubtfulFault } from './bot-isolate.ts';
import { checkProgram } from './check.ts';
import { rssMb } from './guard.ts';
import { LoneBot, playMatches, takeAllowances } from './orders.ts';
import { OwnGames } from './own-game.ts';

let loneBot: LoneBot | undefined;

async function obey(order: Order): Promise<Reply> {
  if (order.game) ownGames.learn(order.game);
  switch (order.kind) {
    case 'play':
      await playMatches(games, order, gauge, ownGames.beginMatch);
      return;
    case 'check':
      return checkProgram(games, order, gauge);
    case 'ask':
      if (order.load) {
        loneBot?.dispose();
        loneBot = new LoneBot(games, order.load, gauge);
      }
      if (!loneBot) throw new Error('no bot is loaded');
      return loneBot.ask(order);
    case 'referee':
      return ownGames.referee(order);
    case 'conform':
      return ownGames.conform(order.conditions);
    case 'control':
      takeAllowances(order);
      return;
  }
}

async function frameFor(order: Order): Promise<Frame> {
  try {
    const reply = await obey(order);
    const holdsMatch = order.kind === 'ask' || order.kind === 'referee';
    return { kind: 'done', reply, ...(!holdsMatch && { rssMb: rssMb() }) };
  } catch (error) {
    const fault = error instanceof DoubtfulFault ? error.fault : undefined;
    if (error instanceof Doubt) return { kind: 'doubt', reason: error.message, fault };
    if (error instanceof OpeningError) return { kind: 'no-opening', problem: error.message };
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
  sendFrame(await frameFor(JSON.parse(line) as Order));
}
// The watchdog never returns, and an orderly exit would wait for it.
process.kill(process.pid, 'SIGKILL');
