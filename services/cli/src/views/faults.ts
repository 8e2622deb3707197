import {
  UNKNOWN_DIALECT,
  type Evaluation,
  type EvaluationSpec,
  type Match,
  type Standing,
} from '@ludus/contracts';
import {
  FIRST_FAULTS_HEAD,
  STRAY_ADVICE,
  countedMatches,
  describeListLine,
  describeStrays,
} from '@ludus/format';
import { WHY_NO_FAULT, asLine, commandLine, describeFault } from '@ludus/ludus/text';
import type { PlaceFlags } from '../flags.ts';

export function timesGivenUp(standings: readonly Standing[]): string[] {
  return standings.flatMap(({ bot, gaveUp }) =>
    gaveUp ? asLine(`${bot} gave up in ${countedMatches(gaveUp)}, ${WHY_NO_FAULT}`) : [],
  );
}

export const describeStray = (bot: string, turn: number) =>
  asLine(`${bot} wrote a line that was not asked for, before turn ${turn}. ${STRAY_ADVICE}`);

export function strayLines(standings: readonly Standing[]): string[] {
  const lines = describeStrays(standings).map(asLine);
  return lines.length > 0 ? ['', ...lines] : [];
}

export function firstFaults(standings: readonly Standing[], flags: PlaceFlags): string[] {
  const lines = standings.flatMap(({ bot, firstFault }) =>
    firstFault
      ? [
          ...describeFault(bot, firstFault),
          `  ${commandLine(flags, 'replay', firstFault.match, '--log')}`,
        ]
      : [],
  );
  return lines.length > 0 ? ['', FIRST_FAULTS_HEAD, ...lines] : [];
}

/** Failing on its first turn is how a bot of another dialect looks. */
function dialectDoubts({ entrants, seats }: EvaluationSpec, standings: readonly Standing[]) {
  return standings.flatMap(({ bot, firstFault }) =>
    firstFault &&
    firstFault.turn <= seats &&
    entrants.some(({ name, dialect }) => name === bot && dialect === UNKNOWN_DIALECT)
      ? asLine(
          `The files of ${bot} do not show its dialect. If it is another, name it: --set dialect=NAME`,
        )
      : [],
  );
}

export function faultLines(
  { spec, summary: { standings } }: Evaluation,
  flags: PlaceFlags,
): string[] {
  return [
    ...strayLines(standings),
    ...firstFaults(standings, flags),
    ...dialectDoubts(spec, standings),
  ];
}

/** Follows a match's result. */
export function describeLine(match: Match): string {
  const line = describeListLine(match);
  return line === undefined ? '' : ` [${asLine(line)}]`;
}
