// Streams psyleague's file of games: on each line, a JSON object with `players` and `ranks`.

import * as z from 'zod';
import { readLines, type Peeked } from '../lines.ts';
import { MAX_SEATS, problemOfNames, type Game, type Results } from './game.ts';

/** Python writes these, though JSON has none. Strings are matched too, so that their insides are passed over. */
const PYTHON_NUMBERS = /"(?:[^"\\]+|\\.)*(?:"|\\?$)|NaN|-?Infinity/gs;

const Line = z.object({ players: z.array(z.string()), ranks: z.array(z.number()) });

export const isJsonLines = (start: string) => /^\s*\{\s*["}]/.test(start);

function gameIn(text: string): Game | string {
  let value: unknown;
  try {
    value = JSON.parse(
      text.replace(PYTHON_NUMBERS, (found) => (found[0] === '"' ? found : 'null')),
    );
  } catch {
    return 'it is not one whole object in JSON';
  }
  const { data } = Line.safeParse(value);
  if (!data) return 'it needs "players", a list of names, and "ranks", a list of numbers';
  const { players, ranks } = data;
  if (players.length < 2 || players.length > MAX_SEATS)
    return `a match must have from 2 to ${MAX_SEATS} players, and it has ${players.length}`;
  if (ranks.length !== players.length) return 'its "players" and "ranks" differ in length';
  const names = players.map((name) => name.trim().normalize());
  const seats = ranks.flatMap((rank, seat) => {
    const bot = names[seat];
    return bot === undefined ? [] : { bot, rank };
  });
  return problemOfNames(names) ?? seats;
}

export const readJsonLines = (file: Peeked, results: Results) =>
  readLines(file, (text, line) => {
    // This also trims the byte order mark of a file that was joined on.
    const trimmed = text.trim();
    if (trimmed !== '') results(line, gameIn(trimmed));
  });
