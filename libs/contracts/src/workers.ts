import * as z from 'zod';
import { LANGUAGES, type LanguageName, type Runner } from './bots.ts';

export const SANDBOXES = ['bubblewrap', 'docker', 'none'] as const;
export type SandboxName = (typeof SANDBOXES)[number];

export type Capability = 'isolate' | 'url' | `${SandboxName}:${LanguageName}`;

export const EVERY_CAPABILITY: readonly Capability[] = [
  'isolate',
  'url',
  ...SANDBOXES.flatMap((sandbox) => LANGUAGES.map((language) => `${sandbox}:${language}` as const)),
];

/** What a bot asks of a worker. */
export interface Need {
  readonly runner: Runner;
  readonly language?: LanguageName | undefined;
}

export function canRun(capabilities: readonly string[], { runner, language }: Need): boolean {
  if (runner === 'isolate' || runner === 'url') return capabilities.includes(runner);
  const sandboxes = runner === 'process' ? SANDBOXES : [runner];
  return sandboxes.some((sandbox) => capabilities.includes(`${sandbox}:${language ?? ''}`));
}

export const WorkerInfo = z.object({
  name: z.string(),
  slots: z.int(),
  runners: z.array(z.string()).describe('What it can run: `isolate`, `url`, or `SANDBOX:LANGUAGE`'),
});
export type WorkerInfo = z.infer<typeof WorkerInfo>;

function describeNeed({ runner, language }: Need): string {
  if (runner === 'isolate') return 'isolates';
  if (runner === 'url') return 'bots behind URLs (LUDUS_URL_HOSTS)';
  const bots = `${language ?? 'process'} bots`;
  return runner === 'process' ? bots : `${bots} under ${runner}`;
}

/** Each once, since hundreds of bots ask for a handful of things. */
export function distinctNeeds(bots: readonly Need[]): Need[] {
  return [...new Map(bots.map((bot) => [describeNeed(bot), bot])).values()];
}

/** Says why no single worker can run all of these bots, as in "no worker can run java bots". */
export function unmetNeeds(
  workers: readonly WorkerInfo[],
  entrants: readonly Need[],
): string | undefined {
  if (workers.length === 0) return 'there are no workers';
  const needs = distinctNeeds(entrants);
  if (workers.some(({ runners }) => needs.every((need) => canRun(runners, need)))) return undefined;

  const list = (some: Need[], type: Intl.ListFormatType) =>
    new Intl.ListFormat('en-GB', { type }).format(some.map(describeNeed));
  const ableCount = (need: Need) => workers.filter(({ runners }) => canRun(runners, need)).length;
  const lacking = needs.filter((need) => ableCount(need) === 0);
  if (lacking.length > 0) return `no worker can run ${list(lacking, 'disjunction')}`;
  const scattered = needs.filter((need) => ableCount(need) < workers.length);
  return `no single worker can run ${list(scattered, 'conjunction')}`;
}
