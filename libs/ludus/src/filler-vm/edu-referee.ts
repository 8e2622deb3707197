// Drives the ordinary match loop, and prints what 01-edu's engine prints.

import { fillerParts } from '@ludus/games';
import { gameReferee, type Answer, type Fault, type Game } from '@ludus/match';
import { setTimeout as sleep } from 'node:timers/promises';
import { LATE, answered, launchProgram, type Player } from './players.ts';

const { EDU, letterOf, protocol, rules, sideLimit } = fillerParts;

const DEFAULT_SECONDS = 10n;
const REFRESH_MS = 400;
const NAME_WIDTH = 40;

const GONE: Fault = { kind: 'crash', message: 'it is not running' };

interface Table {
  readonly options: fillerParts.Options;
  readonly seed: bigint;
  readonly programs: readonly [string, string];
  /** Seconds for one move. */
  readonly time?: bigint;
  readonly quiet?: boolean;
  readonly refresh?: boolean;
  readonly print: (...lines: string[]) => Promise<void>;
  readonly complain: (...lines: string[]) => void;
}

async function seatPlayer(
  { time = DEFAULT_SECONDS, complain }: Table,
  program: string,
): Promise<Player | undefined> {
  try {
    return await launchProgram(program, 1000 * Number(time));
  } catch {
    complain(
      `filler_vm: cannot start "${program}": it must be an executable file, and one in this folder needs ./ before its name`,
    );
    return undefined;
  }
}

async function ask(
  { quiet, refresh, print, complain }: Table,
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
  if (!line) complain('Error reading the answer: EOF');
  return answered('', GONE);
}

export async function playEduGame(table: Table): Promise<void> {
  const { options, seed, programs, print, complain } = table;
  const players = await Promise.all(programs.map((program) => seatPlayer(table, program)));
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
    complain(
      `Error: ${cause} for player${fatal.seat + 1}`,
      ...(fatal.malformed ? [`filler_vm: ${fatal.message}`] : []),
    );
    return;
  }
  const loser = outcome.findIndex(({ rank }) => rank > 1);
  await print(
    ...outcome.map(
      ({ score }, seat) =>
        `Player${seat + 1} (${(programs[seat] ?? '').padStart(NAME_WIDTH)}): ${score}`,
    ),
    loser < 0 ? "Player1 and Player2 have the same score, it's a draw!" : `Player${2 - loser} won!`,
  );
}
