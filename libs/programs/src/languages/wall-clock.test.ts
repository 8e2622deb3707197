import { botFiles } from '#test/files.ts';
import { expect, it } from 'vitest';
import { readsWallClock } from './wall-clock.ts';

const reads = (name, text, others = {}) =>
  readsWallClock({ manifest: { files: [name] }, files: botFiles({ [name]: text, ...others }) });

it.each([
  ['bot.cpp', 'auto end = chrono::steady_clock::now() + 45ms;'],
  ['bot.c', 'clock_gettime(CLOCK_MONOTONIC, &now);'],
  ['bot.py', 'while time.time() < end: think()'],
  ['bot.py', 'from time import perf_counter as now'],
  ['bot.py', 'from time import sleep, time'],
  ['Bot.java', 'long end = System.nanoTime();'],
  ['bot.rs', 'let start = Instant::now();'],
  ['bot.go', 'start := time.Now()'],
  ['Bot.cs', 'var watch = Stopwatch.StartNew();'],
  ['bot.js', 'const end = Date.now() + 45;'],
  ['bot', '#!/usr/bin/perl\nuse Time::HiRes qw(time);'],
])('finds the wall clock in %s: %s', (name, text) => {
  expect(reads(name, text)).toBe(true);
});

it.each([
  ['bot.c', 'srand(time(NULL)); while (clock() < end) think();'],
  ['bot.cpp', '// steady_clock was too slow'],
  ['bot.py', 'while time.process_time() < end: think()'],
])('finds none in %s: %s', (name, text) => {
  expect(reads(name, text)).toBe(false);
});

it("looks at the bot's other sources, but not at its tests", () => {
  expect(reads('bot.py', 'import timer', { 'timer.py': 'time.monotonic()' })).toBe(true);
  expect(reads('bot.py', 'pass', { 'tests/speed.py': 'time.monotonic()' })).toBe(false);
});

it('looks at a source that is named like a tool, if the bot uses it', () => {
  const python = { 'tools/timer.py': 'def now(): return time.monotonic()' };
  expect(reads('bot.py', 'from tools.timer import now', python)).toBe(true);
  expect(reads('bot.py', 'import sys', python)).toBe(false);

  const tools = { 'ft_tools.c': 'long now(void) { gettimeofday(&tv, 0); }' };
  expect(reads('Makefile', 'all:', { ...tools, 'main.c': 'int main() { now(); }' })).toBe(true);
  expect(reads('Makefile', 'all:', { ...tools, 'main.c': 'int main() { play(); }' })).toBe(false);
});
