import { PassMark } from '@ludus/contracts';
import { InvalidArgumentError } from 'commander';

export const DEFAULT_PASS_MARK: PassMark = { wins: 3, games: 5 };

export function parsePassMark(text: string): PassMark {
  const [, wins, games] = /^\s*(\d+)\s*(?:\/|of)\s*(\d+)\s*$/i.exec(text) ?? [];
  const { data } = PassMark.safeParse({ wins: Number(wins), games: Number(games) });
  if (data) return data;
  throw new InvalidArgumentError(
    'It must have the form WINS/GAMES, such as 3/5, with at least one win and no more wins than games.',
  );
}
