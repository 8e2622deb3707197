// A program reads the clock without a system call, so only its code can show that it does.

import type { BotFile } from '@ludus/contracts';
import { rawOf, type BotPackage } from '../bots/files.ts';
import { platformOf } from './binaries.ts';
import { partsOf } from './detect.ts';
import { isAside, isHeader, isThirdParty, languageOf, withoutComments } from './sources.ts';
import { recipeOf } from './table.ts';

/** Whole seconds are left out, as in `srand(time(0))`, and so are the clocks of CPU time. */
const IN_SOURCE = new RegExp(
  [
    String.raw`\b(steady|system|high_resolution)_clock\b|\bCLOCK_(MONOTONIC|REALTIME|BOOTTIME)`,
    String.raw`\b(gettimeofday|timespec_get|omp_get_wtime|setitimer|ualarm)\b|rdtsc`,
    String.raw`\b(nanoTime|currentTimeMillis|Stopwatch|TickCount|TimeSource)\b`,
    String.raw`\b(Instant|SystemTime|Date|performance|datetime|DateTime|Time|time)(\.|::)(utc)?now\b`,
    String.raw`\bnew Date\b|\bHiRes\b|\bhrtime\b|\btime\.(Since|After|NewTimer)\b|\bWith(Timeout|Deadline)\b`,
    String.raw`\b(perf_counter|monotonic|default_timer|time_ns)|\btime\.time\b|\bfrom time import\b.*(\btime\b|\*)`,
  ].join('|'),
  'i',
);
/** Among the names that it is linked with. */
const IN_BINARY = /clock_gettime|gettimeofday|_clock3nowEv|timespec_get|omp_get_wtime/;
/** Its code is compressed, so it is given the benefit of the doubt. */
const PACKED_CODE = /\.(jar|class|pyc|pyz|dll|wasm)$/i;

/** Each costs a look at every file. */
const MAX_STARTS = 50;

function callsClock(file: BotFile, isListed: boolean): boolean {
  if (PACKED_CODE.test(file.path)) return true;
  if (platformOf(file)) return IN_BINARY.test(rawOf(file.bytes));
  const isCode = isListed || languageOf(file) !== undefined || isHeader(file.path);
  return isCode && IN_SOURCE.test(withoutComments(file));
}

/** A Makefile or Cargo.toml is listed in place of the source that has `main`. */
function startsCompiled(file: BotFile): boolean {
  const language = languageOf(file);
  const recipe = language && recipeOf(language);
  return recipe !== undefined && recipe.imports === undefined && recipe.starts(file);
}

/** Whether it may decide by the wall clock how long to think. In doubt it is taken to. */
export function readsWallClock({ manifest, files }: BotPackage): boolean {
  const isListed = (file: BotFile) => manifest.files.includes(file.path);
  const isPlainlyOwn = (file: BotFile) =>
    isListed(file) || !(isThirdParty(file.path) || isAside(file.path));
  const readers = files.filter(
    (file) => (isListed(file) || !isThirdParty(file.path)) && callsClock(file, isListed(file)),
  );
  if (readers.length === 0) return false;
  if (readers.some(isPlainlyOwn)) return true;
  // A file that is named like what lies beside a bot, such as tools.py, may yet be a part of it.
  return files
    .filter(
      (file) => file.path === manifest.files[0] || (isPlainlyOwn(file) && startsCompiled(file)),
    )
    .slice(0, MAX_STARTS)
    .some((start) => partsOf(start, files).some((part) => readers.includes(part)));
}
