import type { VoidRequest, Voiding } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { asLine, commandLine, table } from '@ludus/ludus/text';
import { InvalidArgumentError, type Command } from 'commander';
import { duration, jobsOption, sandboxOption, withLudus, withPlace } from '../../flags.ts';
import { printEither, printList, tell, toMinute } from '../../terminal.ts';
import { parseTime } from '../../times.ts';

const list = withLudus(async (ludus, flags) => {
  const { workers } = await (await ludus.api()).workers.list();
  const rows = workers.map((worker) => [
    worker.name,
    worker.present ? 'yes' : 'no',
    count(worker.matches),
    count(worker.faults),
    count(Math.round(worker.expectedFaults)),
    worker.lastResultAt === null ? '' : toMinute(worker.lastResultAt),
    worker.suspect ? 'suspect' : '',
  ]);
  const head = ['Worker', 'Present', 'Matches', 'With faults', 'Expected', 'Last (UTC)', ''];
  const none = 'no worker is present, or has played in the last day';
  printList(flags, { workers }, none, 'llrrrll', [head, ...rows]);
  for (const { name } of workers.filter(({ suspect }) => suspect))
    tell(`To play its matches again: ${commandLine(flags, 'workers', 'void', name)}`);
});

function describe({ worker, matches, evaluations, dismissed, kept }: Voiding): string[] {
  const rows = evaluations.map(({ id, matches, status }) => [id, count(matches), status]);
  return [
    asLine(`Voided ${counted(matches, 'result')} of ${worker}`) +
      (dismissed ? ', which takes no more jobs until it is restarted' : ''),
    ...(rows.length > 0 ? ['', table('lrl', [['Evaluation', 'Voided', 'Status'], ...rows])] : []),
    ...kept.map(
      ({ id, matches }) =>
        `Evaluation ${id} keeps ${counted(matches, 'result')} of that worker, as playing again needs a deleted bot`,
    ),
  ];
}

const voidResults = withLudus<VoidRequest & { worker: string }>(async (ludus, flags, library) => {
  const voiding = await library.voidWorker(ludus, flags.worker, flags);
  printEither(flags, voiding, ...describe(voiding));
  for (const { id, status } of voiding.evaluations) {
    if (status === 'cancelled' || status === 'failed')
      tell(`To carry on: ${commandLine(flags, 'evaluations', 'resume', id)}`);
  }
});

/** A time, which is in UTC unless it says otherwise; or how long ago. */
function moment(text: string): string {
  try {
    return parseTime(text)?.iso ?? new Date(Date.now() - duration(text)).toISOString();
  } catch {
    throw new InvalidArgumentError(
      'It must be a time such as 2026-03-01T14:30 (UTC), or how long ago, such as 90m.',
    );
  }
}

export function addWorkers(program: Command): void {
  const workers = program
    .command('workers')
    .description('find workers whose fault rate stands out, and void their results');
  withPlace(workers.command('list', { isDefault: true }))
    .description('list the workers of the last day, suspects first')
    .action(list);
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
    .action(voidResults);
}
