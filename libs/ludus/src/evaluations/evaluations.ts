import {
  InputError,
  allItems,
  allPages,
  whyUnrepeatable,
  type Evaluation,
  type Seeds,
  type Voiding,
} from '@ludus/contracts';
import { follow, type Conclusion } from '../playing/follow.ts';
import { withPlaying } from '../playing/playing.ts';
import type { CallOptions, PlayFields } from '../requests.ts';
import type { Workspace } from '../ludus.ts';
import { closingOf, ifStored } from './reports.ts';

const NONE_OWN =
  'there are no evaluations here yet that are yours; name one, or start one with "ludus run"';

/** The caller's own, or a bare `cancel` could stop someone else's. A build has nothing to show. */
async function latestId(workspace: Workspace): Promise<string | undefined> {
  const api = await workspace.api();
  const caller = await workspace.server?.getCaller();
  const member = caller?.role === 'member' ? caller.name : undefined;
  for await (const page of allPages((query) => api.listEvaluations({ ...query, limit: 10 }))) {
    const latest = page.find(({ kind, owner }) => kind !== 'build' && owner === member);
    if (latest) return latest.id;
  }
  return undefined;
}

export async function givenOrLatest(workspace: Workspace, id: string | undefined): Promise<string> {
  const found = id?.trim().toLowerCase() ?? (await latestId(workspace));
  if (found === undefined) throw new InputError(NONE_OWN);
  if (!/^[0-9a-z]+$/.test(found))
    throw new InputError(
      `"${found}" is not the id of an evaluation; "ludus evaluations" lists them`,
    );
  return found;
}

/** A tuning's comparison is newer than the tuning, which is what the user started. */
export async function findSubject(
  workspace: Workspace,
  id: string | undefined,
): Promise<Evaluation> {
  const api = await workspace.api();
  const evaluation = await api.getEvaluation(await givenOrLatest(workspace, id));
  const { spec } = evaluation;
  const isClosing = id === undefined && spec.kind === 'compare';
  return (isClosing ? await ifStored(api, spec.tuning) : undefined) ?? evaluation;
}

export function resumeEvaluation(
  workspace: Workspace,
  { id, spec, planned }: Evaluation,
  fields: PlayFields,
  call: CallOptions,
): Promise<Conclusion> {
  return withPlaying(
    workspace,
    { ...fields, strict: spec.kind === 'judge' },
    call,
    async (playing) => {
      const resumed = await playing.api.resume(id, { maxTimeMs: fields.maxTime });
      const gone = whyUnrepeatable(resumed.spec.entrants);
      if (gone && resumed.planned < planned) workspace.warn(`some matches are left out: ${gone}`);
      return follow(playing, resumed);
    },
  );
}

/** With no server, it also plays the voided matches again, since nobody else would. */
export async function voidWorker(
  workspace: Workspace,
  {
    worker,
    evaluation: given,
    since,
    until,
  }: { worker: string; evaluation?: string; since?: string; until?: string },
  call: CallOptions,
): Promise<Voiding> {
  const api = await workspace.api('change');
  const evaluation = given === undefined ? undefined : await givenOrLatest(workspace, given);
  const voiding = await api.workers.void(worker.trim(), { evaluation, since, until });
  if (workspace.server || voiding.matches === 0) return voiding;

  const voided = await Promise.all(voiding.evaluations.map(({ id }) => api.getEvaluation(id)));
  const strict = voided.some(({ spec }) => spec.kind === 'judge');
  await withPlaying(workspace, { strict }, call, async (playing) => {
    for (const entry of voiding.evaluations) {
      const start = await api.getEvaluation(entry.id);
      if (start.status !== 'running') continue;
      await follow(playing, start);
      entry.status = (await api.getProgress(entry.id)).status;
      if (call.signal?.aborted) return;
    }
  });
  return voiding;
}

/** The page is made to be passed on, so it holds neither members' names nor a seed that its owner chose. */
function toHandRound(report: object, { seedRule }: Seeds): object {
  const withhold = (key: string, value: unknown) => {
    if (key === 'owner' && typeof value === 'string') return undefined;
    return key === 'seed' && seedRule === 'given' ? null : value;
  };
  return JSON.parse(JSON.stringify(report, withhold)) as object;
}

/** What the page of `ludus report` shows. */
export async function readReportPage(workspace: Workspace, id: string): Promise<object> {
  const api = await workspace.api();
  const evaluation = await api.getEvaluation(id);
  const verdicts = await allItems((query) => api.listVerdicts(id, query));
  const closing = await closingOf(api, evaluation);
  const latest = closing ?? evaluation;
  const regressions = latest.summary.comparison?.opponents && {
    items: await allItems((query) => api.listRegressions(latest.id, query)),
    next: null,
  };
  return toHandRound({ evaluation, closing, verdicts, regressions }, evaluation.spec);
}
