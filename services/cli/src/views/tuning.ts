import {
  isDeleted,
  tunedName,
  valuesOf,
  type Evaluation,
  type LudusApi,
  type TuneSpec,
  type Tuning,
} from '@ludus/contracts';
import {
  CLOSING_HEAD,
  countedMatches,
  describeGenerations,
  describeReused,
  describeSeeds,
  describeTuningFaults,
  makeParameterLines,
  whyMeaningless,
} from '@ludus/format';
import { reportComparison } from './comparison.ts';
import { EXIT } from '../exit-status.ts';
import type { PlaceFlags } from '../flags.ts';
import { commandLine } from '../hints.ts';
import { asLine, print, printJson, warn } from '../terminal.ts';
import { describeFault } from './faults.ts';
import { headingOf } from './heading.ts';

type Tuned = Evaluation & { readonly spec: TuneSpec; readonly tuning: Tuning };

function tuningLines({ id, spec, played, reused, tuning }: Tuned, flags: PlaceFlags) {
  const { generations, firstFault } = tuning;
  const name = tunedName(spec);
  const done = generations === spec.generations;
  const size = countedMatches(played) + describeReused(reused);
  return [
    `${headingOf(spec)}, ${describeSeeds(spec)}: ${size} in ${describeGenerations(spec, tuning)}, evaluation ${id}`,
    '',
    ...(spec.parameters.length === 0
      ? [
          `The values of ${asLine(name)} ${spec.entrants.slice(0, 1).some(isDeleted) ? 'were erased with it' : 'are for its owner and admins'}`,
        ]
      : [
          done
            ? `Tuned values, for the bot.yaml of ${asLine(name)}`
            : `The values of ${asLine(name)} so far, which have not been tested`,
          '',
          ...makeParameterLines(spec, tuning),
        ]),
    ...(firstFault
      ? [
          '',
          describeTuningFaults(tuning),
          ...describeFault(name, firstFault),
          `  ${commandLine(flags, 'replay', firstFault.match, '--log')}`,
        ]
      : []),
  ];
}

function documentOf({ id, game, spec, played, reused, status, error, summary, tuning }: Tuned) {
  const { seed, seedRule, seats, parameters, conditions, closing } = spec;
  return {
    evaluation: id,
    ...{
      game,
      seed,
      seedRule,
      seats,
      bot: tunedName(spec),
      matches: played,
      reused,
      status,
      error,
    },
    ...tuning,
    plannedGenerations: spec.generations,
    start: valuesOf(parameters),
    parameters,
    digest: summary.digest,
    setAside: summary.setAside,
    conditions,
    bots: closing.entrants.slice(1),
  };
}

/** Prints a tuning and its closing comparison, and returns the exit status of that. */
export async function reportTuning(
  api: LudusApi,
  tuned: Tuned,
  closing: Evaluation | undefined,
  flags: PlaceFlags,
): Promise<number> {
  const warning = whyMeaningless(tuned.spec, tuned.tuning);
  if (warning) warn(warning);
  const emit = (comparison: { verdict: string } | null) => {
    printJson({ ...documentOf(tuned), verdict: comparison?.verdict ?? 'inconclusive', comparison });
  };
  if (!flags.json) print(...tuningLines(tuned, flags));
  const comparison = closing?.summary.comparison;
  if (closing?.spec.kind !== 'compare' || !comparison) {
    if (flags.json) emit(null);
    return EXIT.undecided;
  }
  if (!flags.json) print('', CLOSING_HEAD);
  return reportComparison(api, { ...closing, spec: closing.spec, comparison }, flags, emit);
}
