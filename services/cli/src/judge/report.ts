import { allPages, type LudusApi } from '@ludus/contracts';
import { counted, countedMatches } from '@ludus/format';
import { FAULT_KINDS } from '@ludus/match';
import { EXIT } from '../exit-status.ts';
import type { PlaceFlags } from '../flags.ts';
import { commandLine } from '../hints.ts';
import { asLine, print, printJson, tell, warn, write } from '../terminal.ts';
import { verdictCsv, verdictDocument, verdictLines, type Judging } from '../views/verdicts.ts';
import { writeFeedback } from '../../../../libs/ludus/src/evaluations/feedback.ts';

export interface JudgingFlags extends PlaceFlags {
  readonly csv?: boolean;
  readonly feedback?: string;
}

/** An opponent's fault may have given a bot a win. One that cannot play at all was refused beforehand. */
function warnOfOpponents({ id, spec, summary }: Judging, flags: PlaceFlags): void {
  for (const { name } of spec.entrants.slice(0, spec.opponents)) {
    const faults = summary.standings.find(({ bot }) => bot === name)?.faults;
    const times = FAULT_KINDS.reduce((sum, kind) => sum + (faults?.[kind] ?? 0), 0);
    if (times === 0) continue;
    warn(
      `the opponent "${asLine(name)}" had a fault in ${countedMatches(times)}, and the results stand: ${commandLine(flags, 'matches', id, '--faults')}`,
    );
  }
}

/** Prints a judging's verdicts, and returns the exit status that they stand for. */
export async function reportJudging(
  api: LudusApi,
  evaluation: Omit<Judging, 'verdicts'>,
  flags: JudgingFlags,
): Promise<number> {
  const { id } = evaluation;
  const verdicts = [];
  for await (const page of allPages((query) => api.listVerdicts(id, query))) verdicts.push(...page);
  const judging = { ...evaluation, verdicts };
  if (flags.json) printJson(verdictDocument(judging));
  else if (flags.csv) await write(verdictCsv(judging));
  else print(...verdictLines(judging, flags));

  warnOfOpponents(judging, flags);
  if (flags.feedback !== undefined) {
    await writeFeedback(api, judging, flags.feedback);
    tell(`Wrote feedback for ${counted(verdicts.length, 'bot')} to ${flags.feedback}`);
  }
  const decisions = verdicts.map(({ verdict }) => verdict);
  if (decisions.includes('undecided')) return EXIT.undecided;
  return decisions.includes('fail') ? EXIT.no : EXIT.done;
}
