import { expect, it, vi } from 'vitest';
import { checkEviction } from './server-checks.ts';

it.each([
  ['maxmemory_policy:noeviction', []],
  ['maxmemory_policy:volatile-lru', [/volatile-lru.*set it to noeviction/]],
  ['used_memory:1', [/does not tell/]],
])('of a Redis with %s warns %s', (line, warnings) => {
  const warn = vi.fn();
  checkEviction(`# Memory\r\nmaxmemory:0\r\n${line}\r\n`, { warn });
  expect(warn.mock.calls.map(([, message]) => message)).toEqual(
    warnings.map((pattern) => expect.stringMatching(pattern)),
  );
});
