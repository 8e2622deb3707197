// A bot that cannot fork, open a file or get memory fails as it would by its own mistake, and what it
// prints about that proves nothing. So before its failure counts, a harmless program must get the
// same limits from the machine.

import type { LanguageName } from '@ludus/contracts';
import { MachineError } from '../machine-limits.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Supervisor, type SupervisorSpec } from '../sandbox/supervisor.ts';
import CONTROL from './control.pl?raw';

/** A bot that crashes in every match would otherwise spend most of its evaluation on controls. */
const VALID_MS = 5000;
const BUDGET = { cpuMs: 30_000, idleMs: 30_000, maxBytes: 1024 };
const SCRIPT = { path: 'script', bytes: Buffer.from('#!/bin/sh\n') };

export type ControlSpec = Pick<SupervisorSpec, 'language' | 'memoryMb' | 'threads' | 'scratchMb'>;

const passes = new WeakMap<Sandbox, { readonly limits: string; readonly atMs: number }>();

async function runHarmless(
  sandbox: Sandbox,
  spec: ControlSpec & Pick<SupervisorSpec, 'files'>,
  commandIn: (botFolder: string) => string[],
) {
  const plain = { mirror: [], logKb: 1, cpuSeconds: 0, isControl: true };
  const supervisor = await Supervisor.open(sandbox, { ...spec, ...plain });
  supervisor.start(commandIn(supervisor.botFolder), {});
  return { ...(await supervisor.ask('all', '', BUDGET)), ...(await supervisor.close()) };
}

/** Throws a MachineError if the machine is short of something. Unless `afresh`, a recent pass will do. */
export async function runControl(
  sandbox: Sandbox,
  { language, memoryMb, threads, scratchMb }: ControlSpec,
  afresh: boolean,
): Promise<void> {
  const words = [threads, memoryMb, scratchMb].map(String);
  const last = passes.get(sandbox);
  if (!afresh && last?.limits === words.join() && performance.now() - last.atMs < VALID_MS) return;
  passes.delete(sandbox);

  // Its own processes and file must never be what takes it over.
  const spec = {
    language,
    files: [],
    memoryMb: memoryMb + threads + scratchMb + 16,
    threads,
    scratchMb,
  };
  const command = ['perl', '-e', CONTROL, ...words];
  const { status, waitStatus, log, complaint } = await runHarmless(sandbox, spec, () => command);
  if (status !== 'ended' || waitStatus !== 0) {
    const why = (log || complaint).trim() || 'it was killed';
    throw new MachineError(
      `this machine cannot give a bot its limits, since a harmless program failed under them: ${why}`,
    );
  }
  passes.set(sandbox, { limits: words.join(), atMs: performance.now() });
}

/** Throws a MachineError if they cannot run, as on a file system that is mounted `noexec`. */
export async function requireRunnableFiles(
  sandbox: Sandbox,
  language: LanguageName,
): Promise<void> {
  const spec = { language, files: [SCRIPT], memoryMb: 32, threads: 4, scratchMb: 1 };
  const { waitStatus, log } = await runHarmless(sandbox, spec, (bot) => [`${bot}/${SCRIPT.path}`]);
  if (waitStatus !== 0)
    throw new MachineError(
      `this machine cannot run a bot's programs (${log.trim()}). Set TMPDIR to a folder that is not mounted noexec`,
    );
}
