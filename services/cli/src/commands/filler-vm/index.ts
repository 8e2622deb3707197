// Scripts and visualizers parse this command's stdout, so it holds the original's words alone,
// errors included. What we can add about a cause goes to stderr.

import { fillerParts } from '@ludus/games';
import { launch, personAtTerminal, playSchoolGame, type Player } from '@ludus/ludus/filler-vm';
import { readOptionFile } from '@ludus/ludus/option-file';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { openSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { eduEngine, isEduCommand } from './edu.ts';

interface Arguments {
  map?: string | undefined;
  player1?: string | undefined;
  player2?: string | undefined;
  seed?: bigint;
  seconds?: number;
  quiet?: true;
  interactive?: true;
}

const USAGE = `Usage: filler_vm -f MAP [-p1 COMMAND] [-p2 COMMAND] [-s N] [-t SECONDS] [-q] [-i]

Referees one game of Filler, with the flags and output of School 42's filler_vm 1.1.
Like that one, it runs each COMMAND directly, as you, with NO SANDBOX. For bots that
you do not trust, use "ludus run filler" or "ludus judge filler".

  -f,  --file MAP         the map's file (required)
  -p1, --player1 COMMAND  plays O; with no -p2, a solo game
  -p2, --player2 COMMAND  plays X
  -s,  --seed N           decides the pieces (default: any from 0 to 9999)
  -t,  --time SECONDS     for one move; 0 is no limit (default: 10, and none for you)
  -q,  --quiet            print no boards, pieces or moves
  -i,  --interactive      you play O by typing ROW COLUMN (the default without -p1)

It writes filler.trace here, and exits with 1 or 2 for the winner, or 0 for a draw.

With a map of @ and $, or with -file, it plays as 01-edu's game_engine does. That
has the flags -file, -player1, -player2, -seed, -time, -quiet and -r, -refresh.
`;

/** As the original does: any word may be a flag, even another's value, and the rest are ignored. */
function parseArguments(words: readonly string[]): Arguments {
  const given: Arguments = {};
  words.forEach((word, index) => {
    const is = (...names: string[]) => names.includes(word);
    const value = words[index + 1];
    const digits = fillerParts.leadingDigits(value ?? '');
    if (is('-f', '--file')) given.map = value;
    else if (is('-p1', '--player1')) given.player1 = value;
    else if (is('-p2', '--player2')) given.player2 = value;
    else if (is('-s', '--seed')) given.seed = BigInt(digits);
    else if (is('-t', '--time')) given.seconds = Number(digits);
    else if (is('-q', '--quiet')) given.quiet = true;
    else if (is('-i', '--interactive')) given.interactive = true;
  });
  return given;
}

const DEFAULT_SECONDS = 10;

const BANNER = [
  '-'.repeat(44),
  'filler_vm, from Ludus',
  "Plays as version 1.1 of School 42's referee",
  'Bots run here as you, with no sandbox',
  '-'.repeat(44),
].map((line) => `# ${line.padEnd(44)} #`);

const STOPS = {
  usage: { status: 42, says: USAGE },
  twoFirstPlayers: { status: 42, says: `filler_vm: Wrong given arguments\n${USAGE}` },
  smallMap: { status: 21, says: 'filler_vm: the map is too small\n' },
  abort: { status: 214, says: 'An error occured. aborting...\n' },
  wrongMap: { status: 251, says: 'error:\nwrong map file\n' },
  noTrace: { status: 252, says: 'error:\ncan not write in filler.trace\n' },
  badPlayer: { status: 253, says: 'error:\nbad player\n' },
  noMap: { status: 255, says: 'error:\ncan not read the file\n' },
} as const;

class Stop extends Error {
  constructor(
    readonly kind: keyof typeof STOPS,
    cause: unknown,
  ) {
    super(cause instanceof Error ? cause.message : String(cause));
  }
}

function report({ kind, message }: Stop): number {
  process.stdout.write(STOPS[kind].says);
  process.stderr.write(`filler_vm: ${message}\n`);
  return STOPS[kind].status;
}

async function print(...lines: string[]): Promise<void> {
  if (!process.stdout.write(`${lines.join('\n')}\n`)) await once(process.stdout, 'drain');
}

function openTrace(): (...lines: string[]) => void {
  try {
    const descriptor = openSync('filler.trace', 'w', 0o644);
    return (...lines) => void writeSync(descriptor, `${lines.join('\n')}\n`);
  } catch (error) {
    throw new Stop('noTrace', error);
  }
}

function readMap(path: string): string {
  const file = readOptionFile(path);
  if ('problem' in file) throw new Stop('noMap', `${path}: ${file.problem}`);
  const parsed = fillerParts.parseMap(file.text);
  if ('map' in parsed) return parsed.map;
  throw new Stop(parsed.tooSmall ? 'smallMap' : 'wrongMap', `${path}: ${parsed.problem}`);
}

async function seatPlayer(command: string | undefined, seconds?: number): Promise<Player> {
  if (command === undefined) return personAtTerminal(1000 * (seconds ?? 0));
  try {
    return await launch(command, 1000 * (seconds ?? DEFAULT_SECONDS));
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === 'EACCES'
        ? 'it is not executable'
        : 'there is no such program (one in this folder needs ./ before its name)';
    throw new Stop('badPlayer', `cannot start "${command}": ${cause}`);
  }
}

async function playGame(given: Arguments): Promise<number> {
  const { player1, player2 } = given;
  if (given.map === undefined) throw new Stop('usage', '-f MAP is required');
  const trace = openTrace();
  const seed =
    given.seed !== undefined && given.seed >= 0n ? given.seed : BigInt(randomInt(10_000));
  trace(`seed = ${seed}`);
  const map = readMap(given.map);
  if (given.interactive && player1 !== undefined) {
    throw new Stop('twoFirstPlayers', '-i and -p1 both say who plays O');
  }

  await print(...BANNER);
  const [first = 0, second] = await playSchoolGame({
    options: {
      map,
      seed: Number(BigInt.asUintN(32, seed)),
      scoring: 'pieces',
      lowercase: false,
      wrap: true,
    },
    quiet: given.quiet ?? false,
    commands: player2 === undefined ? [player1] : [player1, player2],
    seatPlayer: (command) => seatPlayer(command, given.seconds),
    print,
    trace,
  });
  if (second === undefined) return 0;
  // The original names player 2 after a draw too.
  const named = first > second ? player1 : player2;
  trace(`${named ?? 'you'} won`, 'Score:', `${first}AGAINST${second}`);
  if (first === second) return 0;
  return first > second ? 1 : 2;
}

/** Gives the exit status. Every early way out goes through `process.exit`, which ends the bots. */
export async function fillerVm(words: readonly string[]): Promise<number> {
  process.stdout.on('error', () => process.exit(STOPS.abort.status));
  process.on('SIGINT', () => process.exit(report(new Stop('abort', 'interrupted'))));
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  try {
    if (isEduCommand(words)) return await eduEngine(words, print);
    return await playGame(parseArguments(words));
  } catch (error) {
    return report(error instanceof Stop ? error : new Stop('abort', error));
  }
}
