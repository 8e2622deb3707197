import { packBot } from '@ludus/programs';
import { Arena } from '@ludus/runners';
import { onTestFinished } from 'vitest';
import { botFiles } from './files.ts';
import { bundledGame, conditionsFor } from './games.ts';

export const fruitbots = bundledGame('fruitbots');
export const IDLER = 'function make_move() { return PASS; }';

/** A bot is its one script, or its files by path. */
export const pack = (bot, settings = {}) =>
  packBot(fruitbots, botFiles(typeof bot === 'string' ? { 'bot.js': bot } : bot), settings);

export function sidesOf({ result, replay: text }, index) {
  const replay = JSON.parse(text);
  const inSeat = (seat) => ({
    ...result.seats[seat],
    moves: replay.turns.map((turn) => turn[seat]),
    cpuMicros: replay.cpuMicros[seat],
    log: replay.logs
      .filter((entry) => entry.seat === seat)
      .map((entry) => entry.text)
      .join(''),
  });
  return { result, replay, mine: inSeat(index % 2), theirs: inSeat(1 - (index % 2)) };
}

/** An arena with these bots, closed after the test. */
export async function arenaWith(bots, request = {}) {
  const packed = await Promise.all(bots.map((bot) => pack(bot)));
  const doubts = [];
  const arena = new Arena({
    readPackage: async (wanted) => packed.find(({ hash }) => hash === wanted).bytes,
    onDoubt: (reason) => doubts.push(reason),
  });
  onTestFinished(() => arena.close());
  const conditions = conditionsFor({ game: 'fruitbots', ...request });
  const hashes = packed.map(({ hash }) => hash);

  /** In each match, `mine` is what the first bot did, in whichever seat, and `theirs` the second. */
  async function play(count) {
    const played = [];
    while (played.length < count)
      played.push(
        ...(await arena.play({ conditions, hashes, seed: 1, first: played.length, end: count })),
      );
    return played.map(sidesOf);
  }
  return { arena, conditions, hashes, doubts, play };
}

/** The first bot's side of some matches against one that always passes. */
export async function playAlone(bot, request = {}, count = 1) {
  const { play } = await arenaWith([bot, IDLER], request);
  return (await play(count)).map(({ mine }) => mine);
}
