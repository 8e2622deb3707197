import { LudusClient } from '@ludus/client';
import {
  BUILTIN_PREFIX,
  LANGUAGES,
  ServiceError,
  messageOf,
  withoutCredentials,
} from '@ludus/contracts';
import { requireBuiltin, resolveConditions } from '@ludus/evaluations';
import { counted } from '@ludus/format';
import { packBot } from '@ludus/programs';
import { describeRedis, openQueue } from '@ludus/queue';
import { Sandboxes, isolatedVmVersion, type SandboxReport } from '@ludus/runners';
import { describeStore, sqliteFileIn } from '@ludus/store';
import { accessSync, constants, existsSync } from 'node:fs';
import path from 'node:path';
import { EXIT } from '../../../services/cli/src/exit-status.ts';
import type { PlaceFlags } from '../../../services/cli/src/flags.ts';
import { withArena } from './playing/local-arena.ts';
import { requireGame } from './games/games.ts';
import { playOne } from '../../../services/cli/src/play-one.ts';
import { readSettings, type Settings } from './settings.ts';
import { print, printJson, table } from '../../../services/cli/src/terminal.ts';
import { VERSION } from '../../../services/cli/src/version.ts';
import { withWorkspace } from './workspace.ts';

const TRIAL_GAME = 'fruitbots';

interface Finding {
  readonly status: 'ok' | 'absent' | 'warning' | 'failed';
  readonly detail: string;
}

const ok = (detail: string): Finding => ({ status: 'ok', detail });

async function tryIsolates(settings: Settings): Promise<Finding> {
  const bot = requireBuiltin(requireGame(TRIAL_GAME), `${BUILTIN_PREFIX}random`);
  const conditions = resolveConditions(requireGame(TRIAL_GAME), {});
  const stored = { readPackage: () => Promise.resolve(bot.bytes) };
  const [{ match }, risk, unconfined] = await withArena(stored, settings, (arena) =>
    Promise.all([
      playOne(arena, { conditions, seed: 1 }, { sample: 0, rotation: 0 }, [bot, bot]),
      arena.admitIsolates(false),
      arena.whyUnconfined(),
    ]),
  );
  const fault = match.seats.find((seat) => seat.fault)?.fault;
  if (fault) throw new ServiceError(`a built-in bot failed in a trial match: ${fault.message}`);
  if (risk)
    return {
      status: 'warning',
      detail:
        settings.sandbox.choice === 'none'
          ? risk
          : `${risk}. Judgings, and servers that have tokens, refuse to play`,
    };
  const where =
    unconfined === undefined ? 'inside bubblewrap' : `outside bubblewrap (${unconfined})`;
  return ok(
    `isolated-vm ${isolatedVmVersion() ?? ''} played a trial match ${where}, with limits on CPU time and memory`,
  );
}

/** One working sandbox is enough, and with none there are still isolates, unless one was asked for by name. */
function sandboxChecks(
  reports: readonly SandboxReport[],
  { sandbox }: Settings,
): (Finding & { name: string })[] {
  const working = reports.filter(({ works }) => works);
  const unusable = sandbox.choice !== 'auto' ? 'failed' : working.length > 0 ? 'absent' : 'warning';
  const ownChecks = reports.map(({ name, works, detail, gap }): Finding & { name: string } =>
    gap === undefined
      ? { name, status: works ? 'ok' : unusable, detail }
      : { name, status: 'warning', detail: `${detail}. Judgings and servers refuse it, as ${gap}` },
  );
  if (working.length === 0) return ownChecks;
  const languageChecks = LANGUAGES.flatMap((language) => {
    const lacks = working.map(
      ({ languages }) => languages.find((each) => each.language === language)?.lacks,
    );
    return lacks.includes(undefined)
      ? []
      : [{ name: language, status: 'absent', detail: lacks.join('; ') } as const];
  });
  const present = LANGUAGES.filter(
    (language) => !languageChecks.some(({ name }) => name === language),
  );
  return [...ownChecks, { name: 'languages', ...ok(present.join(', ')) }, ...languageChecks];
}

async function tryTypeScript(): Promise<Finding> {
  const bytes = new TextEncoder().encode('const make_move = (): number => 6;');
  await packBot(requireGame(TRIAL_GAME), [{ path: 'trial.ts', bytes }], {});
  return ok('esbuild compiled a trial bot');
}

async function tryStore(settings: Settings): Promise<Finding> {
  await withWorkspace({ ...settings, server: undefined }, 'read', async ({ api, local }) => {
    const damage = await local?.store.findDamage();
    if (damage !== undefined)
      throw new ServiceError(
        `${describeStore(settings)} is damaged (${damage}). Restore a backup, or move the folder away to start afresh`,
      );
    await api.listEvaluations({ limit: 1 });
  });
  if (settings.databaseUrl !== undefined) return ok(describeStore(settings));
  let nearest = sqliteFileIn(settings.dataFolder);
  while (!existsSync(nearest)) nearest = path.dirname(nearest);
  accessSync(nearest, constants.W_OK);
  return ok(`${describeStore(settings)}; set LUDUS_DATABASE_URL for PostgreSQL`);
}

async function tryQueue({ redisUrl }: Settings): Promise<Finding> {
  if (redisUrl === undefined)
    return ok('in-process; set LUDUS_REDIS_URL to share the play among workers');
  const ignore = () => undefined;
  const queue = await openQueue(redisUrl, { info: ignore, warn: ignore, error: ignore });
  const workers = await queue.workers().finally(() => queue.close());
  return ok(`Redis at ${describeRedis(redisUrl)}, with ${counted(workers.length, 'worker')}`);
}

async function tryServer({ server, token }: Settings): Promise<Finding> {
  if (server === undefined) return ok('none; set LUDUS_SERVER or --server to play on one');
  const client = new LudusClient(server, token);
  const { workers, authorized } = await client.getCluster();
  const found = `${withoutCredentials(server)}, with ${counted(workers.length, 'worker')}`;
  const caller = authorized ? undefined : await client.getCaller().catch(() => undefined);
  if (!authorized && caller?.role !== 'member')
    return {
      status: 'warning',
      detail: `${found}. To do more than read, put its token in LUDUS_TOKEN`,
    };
  return workers.length > 0
    ? ok(found)
    : { status: 'warning', detail: `${found}. Start one with "ludus worker"` };
}

export async function doctor(flags: PlaceFlags): Promise<void> {
  const settings = readSettings(flags);
  const trials = {
    isolates: tryIsolates,
    typescript: tryTypeScript,
    store: tryStore,
    queue: tryQueue,
    server: tryServer,
  };
  const reports = new Sandboxes(settings.sandbox).report();
  const checks = await Promise.all(
    Object.entries(trials).map(async ([name, trial]) => ({
      name,
      ...(await trial(settings).catch((error: unknown): Finding => ({
        status: 'failed',
        detail: messageOf(error),
      }))),
    })),
  );
  checks.push(...sandboxChecks(await reports, settings));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = EXIT.failed;

  const machine = {
    ludus: VERSION,
    node: process.versions.node,
    platform: `${process.platform} ${process.arch}`,
    cores: settings.jobs,
  };
  if (flags.json) printJson({ ...machine, checks });
  else {
    print(
      `Ludus ${machine.ludus} on Node ${machine.node}, ${machine.platform}, ${counted(machine.cores, 'core')}`,
      '',
      table(
        'l',
        checks.map(({ name, status, detail }) => [name, status, detail]),
      ),
    );
  }
}
