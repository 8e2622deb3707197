// The yardstick for a bot that thinks: Connect 4 in one process, with no sandbox and Node's own settings.
// Each seat's bot is loaded once and keeps its compiled code, and the first matches are not counted.
// Usage, once bundled: node SCRIPT MATCHES BOT_FILE
// It prints the CPU time of the matches, and the hash of each one's moves.

import { GameCatalog } from '@ludus/games';
import { SILENCE, botStream, createRandom, playSync, sampleSeed } from '@ludus/match';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';

const WARM_UP_MATCHES = 10;
const SEATS = [0, 1];

const [matches, file] = process.argv.slice(2);
const { rules, protocols } = new GameCatalog().findBundled('connect4');
const source = readFileSync(file, 'utf8');
// V8 would share the code of two equal texts, and could then not fit it to either bot's variables.
const bots = SEATS.map((seat) => compileFunction(`${source}\nreturn onLine; // ${seat}`)());

function play(match) {
  const seed = sampleSeed(1, Math.floor(match / SEATS.length));
  const streams = SEATS.map((seat) => createRandom(seed, botStream(seat)));
  const start = { options: { size: '9x5' }, seed, onIllegal: 'forfeit', maxLogLength: 0 };
  const { replay } = playSync(
    { ...start, game: rules, protocols: SEATS.map(() => protocols[0]) },
    ({ seat, message }) => {
      Math.random = streams[seat];
      return { ...SILENCE, reply: String(bots[seat](message.text.trimEnd())) };
    },
  );
  return hash('sha256', JSON.stringify(replay.turns)).slice(0, 32);
}

const playAll = (length) => Array.from({ length }, (_, match) => play(match));

playAll(WARM_UP_MATCHES);
const before = process.cpuUsage();
const actionHashes = playAll(Number(matches));
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ cpuSeconds: (user + system) / 1e6, actionHashes }));
