import { expect, it } from 'vitest';
import { rankedTables, ratingCells } from './standings.ts';

it('gives no rank to bots that have met nobody', () => {
  const met = { elo: 0, eloLow: -9, eloHigh: 9, wins: 1, draws: 0, losses: 1, group: 1 };
  const idle = { ...met, wins: 0, losses: 0 };
  const standings = [
    { ...idle, bot: 'a', group: 0 },
    { ...met, bot: 'b' },
    { ...met, bot: 'c' },
    { ...idle, bot: 'd', group: 2 },
  ];
  const lines = rankedTables(standings, 'r', ['Elo', 'Range'], ratingCells).join('\n');
  expect(lines.replace(/ +/g, ' ').trim().split('\n')).toEqual([
    ...['Group 1', '# Bot Elo Range', '1 b 0 -9 to +9', '2 c 0 -9 to +9', ''],
    ...['No rated match yet', '# Bot Elo Range', '- a - -', '- d - -'],
  ]);
});
