import { UNKNOWN_DIALECT, type EvaluationSpec, type Fault, type Standing } from '@ludus/contracts';
import {
  FIRST_FAULTS_HEAD,
  STRAY_ADVICE,
  countedMatches,
  describeSource,
  describeStrays,
  describeTurn,
} from '@ludus/format';
import type { PlaceFlags } from '../flags.ts';
import { commandLine } from '../hints.ts';
import { asLine } from '../terminal.ts';

/** What went wrong, and under it the bot's own line. */
export function describeFault(bot: string, { kind, turn, message, source }: Fault): string[] {
  const headline = `${bot}: ${kind} ${describeTurn(turn)}: ${message}`;
  const place = source ? [`  ${describeSource(source).replaceAll('\t', ' ')}`] : [];
  return [headline, ...place].map(asLine);
}

const WHY_NO_FAULT = 'which is no fault: it answered "no move" although there was one';

export const describeGivingUp = (bot: string, turn: number) =>
  asLine(`${bot} gave up on turn ${turn}, ${WHY_NO_FAULT}`);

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
export function dialectDoubts({ entrants, seats }: EvaluationSpec, standings: readonly Standing[]) {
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
