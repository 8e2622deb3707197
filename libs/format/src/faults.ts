import type { Fault, Standing } from '@ludus/contracts';
import { countedMatches } from './text.ts';

export const describeTurn = (turn: number) => (turn === 0 ? 'at start-up' : `on turn ${turn}`);

/** The bot's own line, at which it failed. */
export const describeSource = ({ file, line, text }: NonNullable<Fault['source']>) =>
  `${file}:${line}  ${text}`;

export const FIRST_FAULTS_HEAD = 'First fault of each bot';

export const GAVE_UP_HEAD = 'Gave up';
export const GAVE_UP_NOTE = `${GAVE_UP_HEAD}: matches that it ended with "no move" although there was one, which is no fault`;

export const STRAY_ADVICE =
  'Each such line is taken as its next answer, so write anything but answers to stderr';

/** A sentence for each bot that wrote lines which were not asked for. */
export function describeStrays(standings: readonly Pick<Standing, 'bot' | 'strayMatches'>[]) {
  return standings.flatMap(({ bot, strayMatches: times }) =>
    times
      ? `${bot} wrote lines that were not asked for in ${countedMatches(times)}. ${STRAY_ADVICE}`
      : [],
  );
}
