import { InvalidArgumentError, type Command } from 'commander';
import * as z from 'zod';
import { lazily } from '../declaring.ts';
import { duration, jobsOption, sandboxOption, withPlace } from '../flags.ts';

/** A time, which is in UTC unless it says otherwise; or how long ago. */
export function moment(text: string): string {
  const [, day, time = '00:00', seconds = ':00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?)?$/.exec(
      text.trim().toUpperCase(),
    ) ?? [];
  try {
    if (day === undefined) return new Date(Date.now() - duration(text)).toISOString();
    return z.iso.datetime({ offset: true }).parse(`${day}T${time}${seconds}${zone}`);
  } catch {
    throw new InvalidArgumentError(
      'It must be a time such as 2026-03-01T14:30 (UTC), or how long ago, such as 90m.',
    );
  }
}

export function addWorkers(program: Command): void {
  const load = () => import('../commands/workers/index.ts');
  const workers = program
    .command('workers')
    .description('find workers whose fault rate stands out, and void their results');
  withPlace(workers.command('list', { isDefault: true }))
    .description('list the workers of the last day, suspects first')
    .action(lazily(load, 'list'));
  withPlace(workers.command('void'))
    .description("void a worker's results, and play them again")
    .argument('<worker>', 'its name, from "ludus workers" or a match')
    .option('--evaluation <id>', 'only what it played for this evaluation')
    .option(
      '--since <time>',
      'only from this time on: 2026-03-01T14:30 (UTC), or 90m for how long ago',
      moment,
    )
    .option('--until <time>', 'only before this time; the worker then stays in service', moment)
    .addOption(jobsOption(1))
    .addOption(sandboxOption())
    .action(lazily(load, 'voidResults'));
}
