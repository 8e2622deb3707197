// A program reads the clock without a system call, so only its code can show that it does.

import { rawOf, type BotPackage } from '../bots/files.ts';
import { platformOf } from './binaries.ts';
import { isAside, isHeader, isThirdParty, languageOf, withoutComments } from './sources.ts';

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

/** Whether it may decide by the wall clock how long to think. In doubt it is taken to. */
export function readsWallClock({ manifest, files }: BotPackage): boolean {
  return files.some((file) => {
    const isListed = manifest.files.includes(file.path);
    if (!isListed && (isThirdParty(file.path) || isAside(file.path))) return false;
    if (PACKED_CODE.test(file.path)) return true;
    if (platformOf(file)) return IN_BINARY.test(rawOf(file.bytes));
    const isCode = isListed || languageOf(file) !== undefined || isHeader(file.path);
    return isCode && IN_SOURCE.test(withoutComments(file));
  });
}
