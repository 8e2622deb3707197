import type { Voiding } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { givenOrLatest } from '../evaluations/index.ts';
import { EXIT } from '../../exit-status.ts';
import type { PlaceFlags, PlayFlags } from '../../flags.ts';
import { playOut } from '../../../../../libs/ludus/src/playing/follow.ts';
import { commandLine } from '../../hints.ts';
import { settingsFor, withArena } from '../../../../../libs/ludus/src/playing/local-arena.ts';
import { readSettings, type Settings } from '../../../../../libs/ludus/src/settings.ts';
import { asLine, print, printJson, table, tell, toMinute } from '../../terminal.ts';
import { withWorkspace, type Workspace } from '../../../../../libs/ludus/src/workspace.ts';

interface VoidFlags extends PlayFlags {
  readonly evaluation?: string;
  readonly since?: string;
  readonly until?: string;
}

export function list(flags: PlaceFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const { workers } = await api.workers.list();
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
    if (flags.json) printJson({ workers });
    else if (rows.length === 0) tell('no worker is present, or has played in the last day');
    else print(table('llrrrll', [head, ...rows]));
    for (const { name } of workers.filter(({ suspect }) => suspect))
      tell(`To play its matches again: ${commandLine(flags, 'workers', 'void', name)}`);
  });
}

/** With no server, nobody else would. It brings the statuses in `voiding` up to date. */
async function playAgain(
  workspace: Workspace,
  settings: Settings,
  flags: VoidFlags,
  voiding: Voiding,
) {
  const { api } = workspace;
  const kinds = await Promise.all(
    voiding.evaluations.map(async ({ id }) => (await api.getEvaluation(id)).spec.kind),
  );
  return withArena(api, settingsFor(kinds, settings), async (arena) => {
    for (const entry of voiding.evaluations) {
      const start = await api.getEvaluation(entry.id);
      if (start.status !== 'running') continue;
      arena.warnOfRisk();
      const last = await playOut(workspace, start, flags, { arena, slots: settings.jobs });
      entry.status = (await api.getProgress(entry.id)).status;
      if (!last.interrupted) continue;
      process.exitCode = EXIT.interrupted;
      return;
    }
  });
}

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

export async function voidResults(worker: string, flags: VoidFlags): Promise<void> {
  const settings = readSettings(flags);
  const { since, until } = flags;
  const voiding = await withWorkspace(settings, 'read', async ({ api }) => {
    const given = flags.evaluation;
    const evaluation = given === undefined ? undefined : await givenOrLatest(api, given);
    return api.workers.void(worker.trim(), { evaluation, since, until });
  });
  if (settings.server === undefined && voiding.matches > 0)
    await withWorkspace(settings, 'play', (here) => playAgain(here, settings, flags, voiding));
  if (flags.json) printJson(voiding);
  else print(...describe(voiding));
  for (const { id, status } of voiding.evaluations) {
    if (status === 'cancelled' || status === 'failed')
      tell(`To carry on: ${commandLine(flags, 'evaluations', 'resume', id)}`);
  }
}
