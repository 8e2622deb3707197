import { LANGUAGES, ServiceError, messageOf, withoutCredentials } from '@ludus/contracts';
import { resolveConditions } from '@ludus/evaluations';
import { counted } from '@ludus/format';
import { packBot } from '@ludus/programs';
import { describeRedis, openQueue } from '@ludus/queue';
import { Sandboxes, isolatedVmVersion, type SandboxReport } from '@ludus/runners';
import { describeStore, sqliteFileIn } from '@ludus/store';
import { accessSync, constants, existsSync } from 'node:fs';
import path from 'node:path';
import { findGame } from './games/games.ts';
import type { Ludus } from './ludus.ts';
import { arenaOf } from './playing/local-arena.ts';
import type { Settings } from './settings.ts';

interface Finding {
  readonly status: 'ok' | 'absent' | 'warning' | 'failed';
  readonly detail: string;
}

const ok = (detail: string): Finding => ({ status: 'ok', detail });

const findTrialGame = (ludus: Ludus) => findGame(ludus, 'fruitbots');

async function tryIsolates(ludus: Ludus): Promise<Finding> {
  const { settings } = ludus;
  const conditions = resolveConditions(await findTrialGame(ludus), {});
  const arena = await arenaOf(ludus);
  const bot = { name: 'random', hash: await arena.admitRandomBot(conditions) };
  const { match } = await arena.playOne(conditions, 1, [bot, bot]);
  const [risk, unconfined] = [arena.risk, await arena.whyUnconfined()];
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

async function tryTypeScript(ludus: Ludus): Promise<Finding> {
  const bytes = new TextEncoder().encode('const make_move = (): number => 6;');
  await packBot(await findTrialGame(ludus), [{ path: 'trial.ts', bytes }], {});
  return ok('esbuild compiled a trial bot');
}

async function tryStore(ludus: Ludus): Promise<Finding> {
  const { settings } = ludus;
  const store = await ludus.openStore('read');
  const damage = await store.findDamage();
  if (damage !== undefined)
    throw new ServiceError(
      `${describeStore(settings)} is damaged (${damage}). Restore a backup, or move the folder away to start afresh`,
    );
  await store.evaluations.list({ limit: 1 });
  if (settings.databaseUrl !== undefined) return ok(describeStore(settings));
  let nearest = sqliteFileIn(settings.dataFolder);
  while (!existsSync(nearest)) nearest = path.dirname(nearest);
  accessSync(nearest, constants.W_OK);
  return ok(`${describeStore(settings)}; set LUDUS_DATABASE_URL for PostgreSQL`);
}

async function tryQueue({ settings: { redisUrl }, logger }: Ludus): Promise<Finding> {
  if (redisUrl === undefined)
    return ok('in-process; set LUDUS_REDIS_URL to share the play among workers');
  const queue = await openQueue(redisUrl, logger);
  const workers = await queue.workers().finally(() => queue.close());
  return ok(`Redis at ${describeRedis(redisUrl)}, with ${counted(workers.length, 'worker')}`);
}

async function tryServer({ server: client, settings: { server } }: Ludus): Promise<Finding> {
  if (!client || server === undefined)
    return ok('none; set LUDUS_SERVER or --server to play on one');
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

/** What this machine can run, and whether what it is set up to use answers. */
export async function examine(ludus: Ludus) {
  const { settings } = ludus;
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
      ...(await trial(ludus).catch((error: unknown): Finding => ({
        status: 'failed',
        detail: messageOf(error),
      }))),
    })),
  );
  return [...checks, ...sandboxChecks(await reports, settings)];
}
