// What a stranger's upload costs to unpack and parse cannot be told from its size, so the coordinator has that done
// by a process of its own, the packer, which a watchdog thread ends when it takes too much.
//
// The two share one temporary file. The coordinator puts a form in it and orders `read`. It looks up the game that the
// form names and orders `pack`, and the packer puts the bot's package in the form's place.
//
// A class's form is `split`: the packer adds each submission's files to the end of the file. The coordinator keeps those,
// and brings them back one at a time for `packSubmission`, so each has its own limits and its own turn.

import type { BotUpload, GameVersion, Manifest, Quotas, Refusal } from '@ludus/contracts';
import { readFileSync } from 'node:fs';

export const SHARED_FD = 3;
/** A message may quote any amount of an upload. */
export const MAX_MESSAGE_LENGTH = 4000;

/** The watchdog writes one of these to standard output before it ends the packer. */
export const EXCESSES = ['packingMb', 'packingSeconds'] as const;
export type Excess = (typeof EXCESSES)[number];

export interface Orders {
  read: { contentType: string; size: number; quotas: Quotas };
  /** A bundled game's name, or a user's game. */
  pack: { game: string | GameVersion };
  split: Orders['read'];
  packSubmission: Orders['pack'] & { size: number; quotas: Quotas };
}

export interface Results {
  read: Pick<BotUpload, 'game' | 'url' | 'updateBotOf' | 'origin'>;
  pack: Results['packSubmission'] & { name: string };
  split: ({ name: string } & ({ start: number; end: number } | { problem: string }))[];
  packSubmission: { hash: string; manifest: Manifest; size: number };
}

export type Order = { [Kind in keyof Orders]: { kind: Kind } & Orders[Kind] }[keyof Orders];

export type Reply<Result> = { residentMb: number } & (
  | { result: Result }
  /** Without a refusal, it is no fault of the upload's. */
  | { failure: string; refusal?: Refusal }
);

/** Linux gives a process's CPU time in hundredths of a second (USER_HZ). */
const TICKS_PER_SECOND = 100;

/** What the packer's two threads share: esbuild's process id, and the limits of the upload in hand. */
export const SLOTS = { esbuild: 0, limitMb: 1, limitCpuMs: 2 } as const;

function usageOfChild(pid: number) {
  try {
    const [, kilobytes = 0] =
      /^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [user, system] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11);
    return {
      residentMb: Number(kilobytes) / 1024,
      cpuMs: (1000 * (Number(user) + Number(system))) / TICKS_PER_SECOND,
    };
  } catch {
    // It has ended, or this is not Linux.
    return undefined;
  }
}

/** Of the packer and its esbuild together. */
export function measureUsage(shared: Int32Array): { residentMb: number; cpuMs: number } {
  const pid = Atomics.load(shared, SLOTS.esbuild);
  const child = pid === 0 ? undefined : usageOfChild(pid);
  const { user, system } = process.cpuUsage();
  return {
    residentMb: process.memoryUsage.rss() / 2 ** 20 + (child?.residentMb ?? 0),
    cpuMs: (user + system) / 1000 + (child?.cpuMs ?? 0),
  };
}
