import * as z from 'zod';
import type { LanguageName, Runner } from './bots.ts';

export const SANDBOXES = ['bubblewrap', 'docker', 'none'] as const;
export type SandboxName = (typeof SANDBOXES)[number];

export type Capability = 'isolate' | `${SandboxName}:${LanguageName}`;

/** What a bot asks of a worker. */
export interface Need {
  readonly runner: Runner;
  readonly language?: LanguageName | undefined;
}

export function canRun(capabilities: readonly string[], { runner, language }: Need): boolean {
  if (runner === 'isolate') return capabilities.includes(runner);
  const sandboxes = runner === 'process' ? SANDBOXES : [runner];
  return sandboxes.some((sandbox) => capabilities.includes(`${sandbox}:${language ?? ''}`));
}

export const WorkerInfo = z.object({
  name: z.string(),
  slots: z.int(),
  runners: z.array(z.string()),
});
export type WorkerInfo = z.infer<typeof WorkerInfo>;
