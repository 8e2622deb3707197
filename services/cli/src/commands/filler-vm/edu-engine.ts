// Drives the ordinary match loop, and prints what 01-edu's engine prints. Its errors go to stderr.

import { fillerParts } from '@ludus/games';
import { readOptionFile } from '@ludus/ludus/option-file';
import { gameReferee, parseOptions, type Answer, type Fault, type Game } from '@ludus/match';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { EDU_USAGE, parseEduArguments, type EduArguments } from './edu-arguments.ts';
import { LATE, answered, launchProgram, type Player } from './players.ts';

const { EDU, SEED_MODULUS, letterOf, protocol, rules, sideLimit } = fillerParts;

const DEFAULT_SECONDS = 10n;
const REFRESH_MS = 400;
const NAME_WIDTH = 40;

const GONE: Fault = { kind: 'crash', message: 'it is not running' };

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
