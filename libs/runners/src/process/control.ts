// A bot that cannot fork, open a file or get memory fails as it would by its own mistake, and what it
// prints about that proves nothing. So before its failure counts, a harmless program must get the
// same limits from the machine.

import { MachineError } from '../machine-limits.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Supervisor, type SupervisorSpec } from '../sandbox/supervisor.ts';
import CONTROL from './control.pl?raw';

/** A bot that crashes in every match would otherwise spend most of its evaluation on controls. */
const VALID_MS = 5000;
const BUDGET = { cpuMs: 30_000, idleMs: 30_000, maxBytes: 1024 };

export type ControlSpec = Pick<SupervisorSpec, 'language' | 'memoryMb' | 'threads' | 'scratchMb'>;

const passes = new WeakMap<Sandbox, { readonly limits: string; readonly atMs: number }>();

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

  const supervisor = await Supervisor.open(sandbox, {
    language,
    files: [],
    mirror: [],
    // Its own processes and file must never be what takes it over.
    memoryMb: memoryMb + threads + scratchMb + 16,
    threads,
    scratchMb,
    logKb: 1,
    cpuSeconds: 0,
    isControl: true,
  });
  supervisor.start(['perl', '-e', CONTROL, ...words], {});
  const { status, waitStatus, log } = await supervisor.ask('all', '', BUDGET);
  const { complaint } = await supervisor.close();
  if (status !== 'ended' || waitStatus !== 0) {
    const why = (log || complaint).trim() || 'it was killed';
    throw new MachineError(
      `this machine cannot give a bot its limits, since a harmless program failed under them: ${why}`,
    );
  }
  passes.set(sandbox, { limits: words.join(), atMs: performance.now() });
}
