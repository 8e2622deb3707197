import { LudusClient } from '@ludus/client';
import {
  InputError,
  allPages,
  whyUnrepeatable,
  type Evaluation,
  type EvaluationListing,
  type LudusApi,
} from '@ludus/contracts';
import { count } from '@ludus/format';
import { excerpt } from '@ludus/match';
import type { PlaceFlags, PlayFlags } from '../../flags.ts';
import { follow } from '../../../../../libs/ludus/src/playing/follow.ts';
import { settingsFor, withArena } from '../../../../../libs/ludus/src/playing/local-arena.ts';
import { checkReportFlags, report, type ReportFlags } from '../../views/report.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { asLine, print, printJson, table, tell, toMinute, warn } from '../../terminal.ts';
import { tuningOf } from '../../tune/closing.ts';
import { checkBySide } from '../../views/standings.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';

const NONE_YET = 'there are no evaluations here yet; "ludus run" starts one';
const NONE_OWN =
  'there are no evaluations here yet that are yours; name one, or start one with "ludus run"';

/** The caller's own, or a bare `cancel` could stop someone else's. A build has nothing to show. */
async function latestId(api: LudusApi): Promise<string | undefined> {
  const caller = api instanceof LudusClient ? await api.getCaller() : undefined;
  const member = caller?.role === 'member' ? caller.name : undefined;
  for await (const page of allPages((query) => api.listEvaluations({ ...query, limit: 10 }))) {
    const latest = page.find(({ kind, owner }) => kind !== 'build' && owner === member);
    if (latest) return latest.id;
  }
  return undefined;
}

export async function givenOrLatest(api: LudusApi, id: string | undefined): Promise<string> {
  const found = id?.trim().toLowerCase() ?? (await latestId(api));
  if (found === undefined) throw new InputError(NONE_OWN);
  if (!/^[0-9a-z]+$/.test(found))
    throw new InputError(
      `"${found}" is not the id of an evaluation; "ludus evaluations" lists them`,
    );
  return found;
}

/** A tuning's comparison is newer than the tuning, which is what the user started. */
async function subjectOf(api: LudusApi, id: string | undefined): Promise<Evaluation> {
  const evaluation = await api.getEvaluation(await givenOrLatest(api, id));
  return (id === undefined ? await tuningOf(api, evaluation) : undefined) ?? evaluation;
}

export function list(flags: PlaceFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const evaluations: EvaluationListing[] = [];
    for await (const page of allPages((query) => api.listEvaluations(query)))
      evaluations.push(...page);
    const rows = evaluations.map(
      ({ id, createdAt, game, status, played, planned, bots, ladder, kind, waiting }) => [
        id,
        toMinute(createdAt),
        game,
        waiting ? 'waiting' : status,
        kind === 'build' ? 'build' : `${count(played)}/${count(planned)}`,
        excerpt((ladder ? `ladder ${ladder}: ` : '') + bots.join(', '), 60),
      ],
    );
    if (flags.json) printJson({ evaluations });
    else if (rows.length === 0) tell(NONE_YET);
    else
      print(
        table('llllrl', [
          ['Evaluation', 'Started (UTC)', 'Game', 'Status', 'Matches', 'Bots'],
          ...rows,
        ]),
      );
  });
}

export function show(id: string | undefined, flags: ReportFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const evaluation = await subjectOf(api, id);
    checkReportFlags(flags, evaluation.spec.kind);
    checkBySide(flags, evaluation.spec.seats);
    await report(api, evaluation, flags);
  });
}

export async function resume(
  given: string | undefined,
  flags: PlayFlags & ReportFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const { id, spec, planned } = await withWorkspace(settings, 'read', ({ api }) =>
    subjectOf(api, given),
  );
  checkReportFlags(flags, spec.kind);
  checkBySide(flags, spec.seats);
  await withWorkspace(settings, 'play', async (workspace) => {
    const { api, local } = workspace;
    const restart = async () => {
      const resumed = await api.resume(id, { maxTimeMs: flags.maxTime });
      const gone = whyUnrepeatable(resumed.spec.entrants);
      if (gone && resumed.planned < planned) warn(`some matches are left out: ${gone}`);
      return resumed;
    };
    if (!local) return follow(workspace, await restart(), flags);
    return withArena(api, settingsFor([spec.kind], settings), async (arena) => {
      const evaluation = await restart();
      arena.warnOfRisk();
      await follow(workspace, evaluation, flags, { arena, slots: settings.jobs });
    });
  });
}

export function cancel(id: string | undefined, flags: PlaceFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const evaluation = await api.cancel((await subjectOf(api, id)).id);
    const { kind, entrants } = evaluation.spec;
    // Only a build is a tournament of no matches.
    if (kind === 'tournament' && evaluation.planned === 0 && !flags.json)
      print(`Cancelled the build of ${asLine(entrants[0]?.bot ?? evaluation.id)}`);
    else await report(api, evaluation, flags);
  });
}

export function remove(given: string, flags: PlaceFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const id = await givenOrLatest(api, given);
    await api.deleteEvaluation(id);
    if (flags.json) printJson({ deleted: id });
    else print(`Deleted evaluation ${id}`);
  });
}
