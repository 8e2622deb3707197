// Drives the ordinary match loop, and prints what 01-edu's engine prints. Its errors go to stderr.

import { fillerParts } from '@ludus/games';
import { readOptionFile } from '@ludus/ludus/option-file';
import { gameReferee, parseOptions, type Answer, type Fault, type Game } from '@ludus/match';
import { existsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LATE, answered, launchProgram, type Player } from './players.ts';

const { EDU, SEED_MODULUS, letterOf, protocol, rules, sideLimit } = fillerParts;

const DEFAULT_SECONDS = 10n;
const REFRESH_MS = 400;
const NAME_WIDTH = 40;

const GONE: Fault = { kind: 'crash', message: 'it is not running' };

/** 01-edu's engine reads its command line with Go's `flag` package. */
interface EduArguments {
  file?: string;
  player1?: string;
  player2?: string;
  seed?: bigint;
  time?: bigint;
  quiet?: boolean;
  refresh?: boolean;
}

const EDU_USAGE = `Usage: filler_vm -f MAP -p1 PROGRAM -p2 PROGRAM [-s N] [-t SECONDS] [-q] [-r]

With a map of @ and $, or with -file, it has the rules, flags and output of 01-edu's
game_engine. It runs each PROGRAM directly, as you, with NO SANDBOX.

  -f,  -file MAP         the map's file
  -p1, -player1 PROGRAM  plays @
  -p2, -player2 PROGRAM  plays $
  -s,  -seed N           decides the pieces (default: from the clock)
  -t,  -time SECONDS     for one move; 0 is no limit (default: 10)
  -q,  -quiet            print no boards, pieces or moves
  -r,  -refresh          pause after each move
`;

const LONG_NAMES = new Map([
  ['f', 'file'],
  ['p1', 'player1'],
  ['p2', 'player2'],
  ['s', 'seed'],
  ['t', 'time'],
  ['q', 'quiet'],
  ['r', 'refresh'],
  ['h', 'help'],
]);

const FLAG = /^--?([^-=][^=]*)(?:=(.*))?$/s;

/** A pipe can be read only once, and is left for the referee that the flags choose. */
function isAnfieldFile(path: string | undefined): boolean {
  try {
    if (path === undefined || !statSync(path).isFile()) return false;
  } catch {
    return false;
  }
  const file = readOptionFile(path);
  return 'text' in file && fillerParts.isAnfield(file.text);
}

/** The two referees share their short flags, so the map tells which one a command was written for. */
export function isEduCommand(words: readonly string[]): boolean {
  return words.some((word, index) => {
    const [, name, value = words[index + 1]] = FLAG.exec(word) ?? [];
    return /^-file(=|$)/.test(word) || ((name === 'f' || name === 'file') && isAnfieldFile(value));
  });
}

/** As Go writes one: it may be hexadecimal, binary, or octal with a leading 0. */
function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] = /^([+-]?)(\d\w*)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  try {
    const size = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
    const value = sign === '-' ? -size : size;
    return BigInt.asIntN(64, value) === value ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Stops at the first word that is no flag. */
function parseEduArguments(words: readonly string[]): EduArguments | { problem: string } | 'help' {
  const given: EduArguments = {};
  const left = [...words];
  for (let flag; (flag = FLAG.exec(left.shift() ?? ''));) {
    const [, spelt = '', attached] = flag;
    const name = LONG_NAMES.get(spelt) ?? spelt;
    const invalid = (value: string) => ({ problem: `invalid value "${value}" for flag -${spelt}` });
    if (name === 'help') return name;
    if (name === 'quiet' || name === 'refresh') {
      const value = attached ?? 'true';
      if (!/^([01tf]|true|false)$/i.test(value)) return invalid(value);
      given[name] = /^[1t]/i.test(value);
      continue;
    }
    if (![...LONG_NAMES.values()].includes(name))
      return { problem: `flag provided but not defined: -${spelt}` };
    const value = attached ?? left.shift();
    if (value === undefined) return { problem: `flag needs an argument: -${spelt}` };
    if (name === 'seed' || name === 'time') {
      const number = parseInteger(value);
      if (number === undefined) return invalid(value);
      given[name] = number;
    } else if (name === 'file' || name === 'player1' || name === 'player2') given[name] = value;
  }
  return given;
}

type Print = (...lines: string[]) => Promise<void>;

interface Table extends EduArguments {
  readonly programs: readonly [string, string];
  readonly print: Print;
}

function complain(status: number, ...lines: string[]): number {
  process.stderr.write(`${lines.join('\n')}\n`);
  return status;
}

async function seatPlayer(program: string, seconds: bigint): Promise<Player | undefined> {
  try {
    return await launchProgram(program, 1000 * Number(seconds));
  } catch {
    complain(
      0,
      `filler_vm: cannot start "${program}": it must be an executable file, and one in this folder needs ./ before its name`,
    );
    return undefined;
  }
}

async function ask(
  { quiet, refresh, print }: Table,
  { board, piece, mover }: fillerParts.State,
  player: Player | undefined,
  prompt: string,
): Promise<Answer> {
  const sent = await player?.send(prompt);
  const line = sent === true ? await player?.nextLine() : sent;
  if (line === LATE) return answered('', { kind: 'timeout', message: 'no answer in time' });
  if (!quiet) {
    // Blank lines make every turn as tall as the next, so that the board stands still in a terminal.
    const padding = '\n'.repeat(Math.max(0, sideLimit(board.height) - piece.height));
    await print(`${prompt}-> Answer (${letterOf(mover, EDU)}): ${line || ''}${padding}`);
  }
  if (refresh) await sleep(REFRESH_MS);
  if (line && line.endsWith('\n')) return answered(line.slice(0, -1));
  if (!line) complain(0, 'Error reading the answer: EOF');
  return answered('', GONE);
}

async function play(table: Table, options: fillerParts.Options, seed: bigint): Promise<number> {
  const { programs, print, time = DEFAULT_SECONDS } = table;
  const players = await Promise.all(programs.map((program) => seatPlayer(program, time)));
  let state: fillerParts.State | undefined;
  const game: Game<fillerParts.State, fillerParts.Action, fillerParts.Options> = {
    ...rules,
    setup: (...given) => (state = rules.setup(...given)),
  };
  const { outcome, replay } = await gameReferee(game).play(
    {
      options,
      seed: 0,
      protocols: [protocol, protocol],
      aliases: programs,
      onIllegal: 'forfeit',
      maxLogLength: 0,
    },
    async ({ seat, message: { text, reply } }) => {
      if (!state) throw new Error('the game has not been set up');
      if (reply !== 'none') return ask(table, state, players[seat], text);
      await print(text.slice(0, -1));
      return (await players[seat]?.send(text)) === undefined ? answered('', GONE) : answered('');
    },
  );
  await Promise.all(players.flatMap((player) => player?.dismiss() ?? []));

  await print(`seed: ${seed}`);
  const fatal = replay.faults.find(
    ({ seat }) => state?.players[seat]?.forfeited && seat === state.mover,
  );
  if (fatal) {
    const cause = fatal.kind === 'timeout' ? 'Timeout' : 'Unexpected error';
    return complain(
      0,
      `Error: ${cause} for player${fatal.seat + 1}`,
      ...(fatal.malformed ? [`filler_vm: ${fatal.message}`] : []),
    );
  }
  const loser = outcome.findIndex(({ rank }) => rank > 1);
  await print(
    ...outcome.map(
      ({ score }, seat) =>
        `Player${seat + 1} (${(programs[seat] ?? '').padStart(NAME_WIDTH)}): ${score}`,
    ),
    loser < 0 ? "Player1 and Player2 have the same score, it's a draw!" : `Player${2 - loser} won!`,
  );
  return 0;
}

/** Gives the exit status, which is 0 for any game that was played. */
export async function eduEngine(words: readonly string[], print: Print): Promise<number> {
  const given = parseEduArguments(words);
  if (given === 'help') return complain(0, EDU_USAGE);
  if ('problem' in given) return complain(2, given.problem, EDU_USAGE);
  const { file, player1, player2, seed = BigInt(Date.now()) * 1_000_000n } = given;
  if (!file || !player1 || !player2)
    return complain(1, '-file, -player1 and -player2 flags are required', EDU_USAGE);
  const missing = [file, player1, player2].find((path) => !existsSync(path));
  if (missing !== undefined)
    return complain(1, 'Error: file not valid', `filler_vm: there is no file "${missing}"`);

  const map = readOptionFile(file);
  const parsed =
    'problem' in map
      ? map
      : parseOptions(rules.options, {
          dialect: EDU,
          map: `${map.text}\n`,
          seed: Number(((seed % SEED_MODULUS) + SEED_MODULUS) % SEED_MODULUS),
        });
  if ('problem' in parsed)
    return complain(1, 'Error: invalid map', `filler_vm: ${file}: ${parsed.problem}`);
  const table: Table = { ...given, programs: [player1, player2], print };
  return play(table, parsed.options as fillerParts.Options, seed);
}
