import { fillerParts } from '@ludus/games';

export interface Arguments {
  map?: string | undefined;
  player1?: string | undefined;
  player2?: string | undefined;
  seed?: bigint;
  seconds?: number;
  quiet?: true;
  interactive?: true;
}

export const USAGE = `Usage: filler_vm -f MAP [-p1 COMMAND] [-p2 COMMAND] [-s N] [-t SECONDS] [-q] [-i]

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
export function parseArguments(words: readonly string[]): Arguments {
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
