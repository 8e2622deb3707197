// The same engines and book under Ludus and under fastchess, which has no sandbox. Both must play the same games.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ludus, ludusWith, withFolder } from './command.js';
import { CORES, measure } from './measure.js';
import { atLeast, verdict, whole } from './report.js';

const ENGINES = ['stockfish', 'fairy-stockfish'];
const [GAMES, NODES] = [200, 20_000];
/** So near each other that neither program stops early. */
const [ELO0, ELO1] = [0, 2];
const INCONCLUSIVE = 3;

/** Debian keeps engines in a folder that root's PATH lacks. */
const locate = (name) =>
  [...process.env.PATH.split(':'), '/usr/games']
    .map((folder) => path.join(folder, name))
    .find(existsSync);

/** Each as its players, result and moves, in an order that does not depend on who finished first. */
const gamesIn = (pgn) =>
  pgn
    .trim()
    .split(/\n\n(?=\[)/)
    .map((game) => {
      const moves = game
        .replace(/^\[.*|\{[^}]*\}|\d+\.+/gm, ' ')
        .trim()
        .split(/\s+/);
      return [...game.match(/^\[(White|Black|FEN) .*/gm), ...moves].join(' ');
    })
    .sort();

/** The first eight plies of the built-in engine's games, from random first moves. */
async function makeBook(folder) {
  const data = ['--data', path.join(folder, 'book')];
  const run = 'run chess a=builtin:search b=builtin:search --openings 4 --set maxMoves=4 --seed 1';
  await ludus(...run.split(' '), '--matches', GAMES + 40, ...data);
  const { stdout } = await ludus('matches', '--pgn', ...data);
  const games = stdout
    .split(/\n\n(?=\[)/)
    .map((game) => game.replace(/^\[.*|\{[^}]*\}|1\/2-1\/2/gm, ''));
  // Ludus plays a position once, by whatever order of moves it is reached, and fastchess each time.
  const byMoves = new Map(games.map((moves) => [moves.trim().split(/\s+/).sort().join(), moves]));
  const file = path.join(folder, 'book.pgn');
  const kept = [...byMoves.values()].slice(0, GAMES / 2);
  writeFileSync(file, kept.map((moves) => `[Event "?"]\n\n${moves.trim()} *\n\n`).join(''));
  return file;
}

async function runPeer(peer, engines, book, cwd) {
  const words = [
    ...engines.flatMap((file) => ['-engine', `cmd=${file}`, `name=${path.basename(file)}`]),
    ...['-each', `nodes=${NODES}`, '-openings', `file=${book}`, 'format=pgn', 'order=sequential'],
    ...['-rounds', GAMES / 2, '-repeat', '-concurrency', CORES.length, '-pgnout', 'file=peer.pgn'],
    ...['-sprt', `elo0=${ELO0}`, `elo1=${ELO1}`, 'alpha=0.05', 'beta=0.05', 'model=normalized'],
  ];
  const { stdout, wallSeconds } = await measure(peer, words, { cwd });
  const last = (pattern) => [...stdout.matchAll(pattern)].at(-1)[1];
  return {
    wallSeconds,
    games: gamesIn(readFileSync(path.join(cwd, 'peer.pgn'), 'utf8')),
    figures: `pairs ${JSON.parse(last(/Ptnml\(0-2\): (\[.*?\])/g)).join(' ')}, LLR ${last(/LLR: (\S+)/g)}`,
  };
}

async function runOwn(engines, book, folder) {
  const data = ['--data', path.join(folder, 'own')];
  const { stdout, wallSeconds } = await ludusWith(
    { status: INCONCLUSIVE },
    ...['compare', 'chess', ...engines, '--nodes', NODES, '--book', book, '--book-order', 'file'],
    ...['--elo0', ELO0, '--elo1', ELO1, '--jobs', CORES.length, '--json', ...data],
  );
  const { counts, llr } = JSON.parse(stdout);
  return {
    wallSeconds,
    games: gamesIn((await ludus('matches', '--pgn', ...data)).stdout),
    figures: `pairs ${counts.join(' ')}, LLR ${llr.toFixed(2)}`,
  };
}

export const compareWithFastchess = () =>
  withFolder(async (folder) => {
    console.log(`\nChess, ${ENGINES.join(' against ')}, ${GAMES} games at ${whole(NODES)} nodes`);
    const [peer, ...engines] = ['fastchess', ...ENGINES].map(locate);
    if (!peer || engines.includes(undefined))
      return console.log('  NOT MEASURED. Put fastchess and both engines on the PATH');
    const book = await makeBook(folder);
    const theirs = await runPeer(peer, engines, book, folder);
    const ours = await runOwn(engines, book, folder);
    for (const [name, { games, wallSeconds, figures }] of Object.entries({
      fastchess: theirs,
      Ludus: ours,
    }))
      console.log(`  ${name}: ${games.length} games in ${whole(wallSeconds)} s; ${figures}`);
    const same = ours.games.filter((game, index) => game === theirs.games[index]).length;
    const isSame = same === GAMES && ours.figures === theirs.figures;
    console.log(
      `  ${same} games are the same, move for move; target all, and the figures: ${verdict(isSame)}`,
    );
    atLeast("of fastchess's rate", theirs.wallSeconds / ours.wallSeconds, 0.9);
  });
