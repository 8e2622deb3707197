// Each text fits in one request. A schema that is quadratic in its length would run into the test's timeout.

import { expect, it } from 'vitest';
import { AccountName } from './access.ts';
import { BotName } from './bots.ts';
import { parseInput } from './issues.ts';
import { PaceRequest, parseTimeControl } from './time-controls.ts';

const ACCENTS = `a${'\u0301'.repeat(250_000)}${'\u0316'.repeat(250_000)}`;

it('refuses a name that is one long run of accents', () => {
  for (const schema of [AccountName, BotName])
    expect(() => parseInput(schema, ACCENTS, 'name')).toThrow('at most 100 characters');
});

it("counts an account's name once it is composed and its blanks are joined", () => {
  const given = `${'e\u0301'.repeat(98)}${' '.repeat(2000)}x`;
  expect(AccountName.parse(given)).toBe(`${'\u00e9'.repeat(98)} x`);
});

it('refuses a time control with a long run of blanks', () => {
  const tc = `1${' '.repeat(1_000_000)}x`;
  expect(() => parseInput(PaceRequest, { tc }, 'pace')).toThrow('at most 1,000 characters');
});

it.each(['10+0.1', '10 + 0.1', '10s+0.1s', ' 10 s + 0,1 s '])('reads the time control %s', (tc) => {
  expect(parseTimeControl(tc)).toEqual({ baseMs: 10_000, incrementMs: 100 });
});
