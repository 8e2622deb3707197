import { InputError, allItems, hasStandings } from '@ludus/contracts';
import { count } from '@ludus/format';
import type { Ludus } from '@ludus/ludus';
import { checkBySide } from '@ludus/ludus/requests';
import { asLine } from '@ludus/ludus/text';
import { excerpt } from '@ludus/match';
import type { Command } from 'commander';
import {
  LATEST,
  byOption,
  bySideOption,
  whereOption,
  withLudus,
  withPlace,
  withPlay,
  withVerdicts,
  type Library,
} from '../../flags.ts';
import { playAndReport } from '../../play-and-report.ts';
import { print, printEither, printList, toMinute } from '../../terminal.ts';
import { printReport, type ReportFlags } from '../../views/report.ts';

type Subject = ReportFlags & { readonly evaluation?: string };

const list = withLudus(async (ludus, flags) => {
  const api = await ludus.api();
  const evaluations = await allItems((query) => api.listEvaluations(query));
  const rows = evaluations.map(
    ({ id, createdAt, game, status, played, planned, bots, ladder, finalOf, kind, waiting }) => [
      id,
      toMinute(createdAt),
      game,
      waiting ? 'waiting' : status,
      kind === 'build' ? 'build' : `${count(played)}/${count(planned)}`,
      excerpt(
        (ladder ? `ladder ${ladder}: ` : finalOf ? `final of ${finalOf}: ` : '') + bots.join(', '),
        60,
      ),
    ],
  );
  const head = ['Evaluation', 'Started (UTC)', 'Game', 'Status', 'Matches', 'Bots'];
  const none = 'there are no evaluations here yet; "ludus run" starts one';
  printList(flags, { evaluations }, none, 'llllrl', [head, ...rows]);
});

/** Refuses flags that do not fit it, before any match is played. */
async function findReportable(ludus: Ludus, input: Subject, library: Library) {
  const { csv, feedback, bySide } = input;
  const evaluation = await library.findSubject(ludus, input.evaluation);
  const { kind, seats } = evaluation.spec;
  if (kind !== 'judge' && feedback !== undefined)
    throw new InputError('--feedback is for evaluations that "ludus judge" started');
  if (bySide && !hasStandings(evaluation.spec))
    throw new InputError('--by-side is for standings, not verdicts');
  if (csv && (input.where ?? input.by ?? bySide) !== undefined)
    throw new InputError('--csv has the whole result; for --where, --by or --by-side, use --json');
  if (feedback !== undefined) library.checkFeedbackFolder(feedback);
  checkBySide(input, seats);
  return evaluation;
}

const show = withLudus<Subject>(async (ludus, input, library) => {
  const evaluation = await findReportable(ludus, input, library);
  const report = await library.readReport(await ludus.api(), evaluation);
  await printReport(ludus, input, library, await library.withBreakdown(ludus, report, input));
});

const resume = playAndReport<Subject>(
  (library) => async (ludus, input) =>
    library.resume(ludus, await findReportable(ludus, input, library)),
);

const cancel = withLudus<Subject>(async (ludus, input, library) => {
  const { id } = await library.findSubject(ludus, input.evaluation);
  const api = await ludus.api('change');
  const evaluation = await api.cancel(id);
  const { kind, entrants } = evaluation.spec;
  if (kind === 'build' && !input.json)
    print(`Cancelled the build of ${asLine(entrants[0]?.bot ?? id)}`);
  else await printReport(ludus, input, library, await library.readReport(api, evaluation));
});

const remove = withLudus<Subject>(async (ludus, input, library) => {
  const id = await library.givenOrLatest(ludus, input.evaluation);
  await (await ludus.api('change')).deleteEvaluation(id);
  printEither(input, { deleted: id }, `Deleted evaluation ${id}`);
});

export function addEvaluations(program: Command): void {
  const evaluations = program
    .command('evaluations')
    .description('list, show, resume, cancel or delete evaluations');
  withPlace(evaluations.command('list', { isDefault: true }))
    .description('list them, newest first')
    .action(list);
  withPlace(withVerdicts(evaluations.command('show')))
    .description('show its standings or verdicts')
    .addOption(whereOption())
    .addOption(byOption())
    .addOption(bySideOption())
    .argument('[evaluation]', LATEST)
    .action(show);
  withPlay(withVerdicts(evaluations.command('resume')))
    .description('play what it still lacks')
    .addOption(bySideOption())
    .argument('[evaluation]', LATEST)
    .action(resume);
  withPlace(evaluations.command('cancel'))
    .description('stop it, and keep its results')
    .argument('[evaluation]', LATEST)
    .action(cancel);
  withPlace(evaluations.command('delete'))
    .description('delete it with its results and replays')
    .argument('<evaluation>', 'its id')
    .action(remove);
}
