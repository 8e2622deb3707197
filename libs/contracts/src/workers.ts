import * as z from 'zod';
import { LANGUAGES, type LanguageName, type Runner } from './bots.ts';
import type { Conditions } from './conditions.ts';
import { JOB_FORMAT } from './jobs.ts';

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
  busy: z.int().optional().describe('Slots in use, up to two seconds ago'),
  runners: z.array(z.string()).describe('What it can run: `isolate`, `url`, or `SANDBOX:LANGUAGE`'),
  games: z
    .array(z.string())
    .default([])
    .describe(
      "The rules that it has, as `GAME@VERSION` or `GAME@VERSION/DIALECT`. `own-games@1` stands for all users' games",
    ),
  jobFormat: z.int().default(1).describe("A worker is sent jobs only if this is the coordinator's"),
});
export type WorkerInfo = z.infer<typeof WorkerInfo>;

export type Abilities = Pick<WorkerInfo, 'runners' | 'games' | 'jobFormat'>;
type Rules = Pick<Conditions, 'game' | 'gameHash' | 'rulesVersion'> &
  Partial<Pick<Conditions, 'options' | 'referee' | 'refereeBot'>>;

/** A user's game brings its rules along. The number is that of the format that it is packed in. */
export const OWN_GAMES = 'own-games@1';

/** A worker that lacks a dialect would overlook the option, and play the original. */
export function nameOfRules({ game, gameHash, rulesVersion, options }: Rules): string {
  if (gameHash) return OWN_GAMES;
  return `${game}@${rulesVersion}${options?.dialect ? `/${String(options.dialect)}` : ''}`;
}

/** A referee that is a program needs a sandbox and a toolchain, as a bot does. */
export function hasRules({ games, runners }: Abilities, rules: Rules): boolean {
  const referee = rules.referee ?? rules.refereeBot;
  return games.includes(nameOfRules(rules)) && (!referee || canRun(runners, referee));
}

export const hasJobFormat = ({ jobFormat }: Abilities) => jobFormat === JOB_FORMAT;

export const describeJobFormats = (worker: number, coordinator = JOB_FORMAT) =>
  `job format ${worker}, and the coordinator has ${coordinator}: run the same release of Ludus on both`;

const GET_SANDBOX =
  'they need a worker with bubblewrap or Docker: under Compose, put COMPOSE_PROFILES=processes in .env and run deploy/up';

/** Of a bot's runner, or of a worker's capability. */
export const isProcess = (runner: string) => runner !== 'isolate' && runner !== 'url';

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
  present: readonly WorkerInfo[],
  entrants: readonly Need[],
  rules?: Rules,
): string | undefined {
  const [first] = present;
  if (!first) return 'there are no workers';
  if (!present.some(hasJobFormat)) return `the workers have ${describeJobFormats(first.jobFormat)}`;
  const workers = present.filter((one) => hasJobFormat(one) && (!rules || hasRules(one, rules)));
  const referee = rules?.referee ?? rules?.refereeBot;
  if (rules && referee && workers.length === 0) {
    const lacksSandbox = !present.some(({ runners }) => runners.some(isProcess));
    const like = describeNeed(referee);
    return `no worker can run the referee of ${rules.game}, which needs what ${like} need${lacksSandbox ? ` (${GET_SANDBOX})` : ''}`;
  }
  if (rules && workers.length === 0) {
    const dialect = rules.options?.dialect
      ? ` in the dialect ${String(rules.options.dialect)}`
      : '';
    return rules.gameHash
      ? "no worker can play users' games"
      : `no worker has version ${rules.rulesVersion} of the rules of ${rules.game}${dialect}`;
  }
  const needs = distinctNeeds(entrants);
  if (workers.some(({ runners }) => needs.every((need) => canRun(runners, need)))) return undefined;

  const list = (some: Need[], type: Intl.ListFormatType) =>
    new Intl.ListFormat('en-GB', { type }).format(some.map(describeNeed));
  const ableCount = (need: Need) => workers.filter(({ runners }) => canRun(runners, need)).length;
  const lacking = needs.filter((need) => ableCount(need) === 0);
  if (lacking.length > 0) {
    const lacksSandbox =
      lacking.some(({ runner }) => isProcess(runner)) &&
      !workers.some(({ runners }) => runners.some(isProcess));
    return `no worker can run ${list(lacking, 'disjunction')}${lacksSandbox ? ` (${GET_SANDBOX})` : ''}`;
  }
  const scattered = needs.filter((need) => ableCount(need) < workers.length);
  return `no single worker can run ${list(scattered, 'conjunction')}`;
}
