// The command line of 01-edu's engine, which Go's `flag` package reads. Its errors go to stderr.

import { playEduGame } from '@ludus/ludus/filler-vm';
import { fillerParts } from '@ludus/games';
import { readOptionFile } from '@ludus/ludus/option-file';
import { parseOptions } from '@ludus/match';
import { existsSync, statSync } from 'node:fs';

const { EDU, SEED_MODULUS, rules } = fillerParts;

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

const complain = (...lines: string[]) => void process.stderr.write(`${lines.join('\n')}\n`);

function stop(status: number, ...lines: string[]): number {
  complain(...lines);
  return status;
}

/** Gives the exit status, which is 0 for any game that was played. */
export async function eduEngine(
  words: readonly string[],
  print: (...lines: string[]) => Promise<void>,
): Promise<number> {
  const given = parseEduArguments(words);
  if (given === 'help') return stop(0, EDU_USAGE);
  if ('problem' in given) return stop(2, given.problem, EDU_USAGE);
  const { file, player1, player2, seed = BigInt(Date.now()) * 1_000_000n } = given;
  if (!file || !player1 || !player2)
    return stop(1, '-file, -player1 and -player2 flags are required', EDU_USAGE);
  const missing = [file, player1, player2].find((path) => !existsSync(path));
  if (missing !== undefined)
    return stop(1, 'Error: file not valid', `filler_vm: there is no file "${missing}"`);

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
    return stop(1, 'Error: invalid map', `filler_vm: ${file}: ${parsed.problem}`);
  const options = parsed.options as fillerParts.Options;
  await playEduGame({ ...given, options, seed, programs: [player1, player2], print, complain });
  return 0;
}
