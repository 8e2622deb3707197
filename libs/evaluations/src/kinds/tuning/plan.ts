import {
  DEFAULT_TUNING_MATCHES,
  checkTunable,
  enforceQuota,
  tellApart,
  valuesOf,
  type Entrant,
  type TuneRequest,
  type TuneSpec,
} from '@ludus/contracts';
import { halveBook } from '../../games/books.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { chooseScoring } from '../../scoring/index.ts';
import { bestIn, checkTestFor, planComparisonOf } from '../comparison/plan.ts';
import type { Plan, Planner } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { seatsAt } from '../tables.ts';
import { Search, matchesOfProbes } from './search.ts';

/** A job for a single quick sample costs more than its matches. Fewer probes would hide some parameters. */
const SAMPLES_PER_PROBE = 4;
const LEAST_PROBES = 8;

/**
 * There are about as many generations as samples in each. So a longer run both takes more steps and
 * knows each better, and has more for a cluster to play at once.
 */
function sizeOf(shape: Pick<TuneSpec, 'entrants' | 'seats'>, matches: number) {
  // Every generation meets all opponents equally often.
  const round = Math.max(1, shape.entrants.length - 2);
  const width = Math.sqrt((matches * round) / matchesOfProbes(shape, round));
  const samples = Math.max(1, Math.min(SAMPLES_PER_PROBE, Math.floor(width / LEAST_PROBES)));
  const probes = round * Math.max(1, Math.round(width / samples / round));
  const perGeneration = samples * matchesOfProbes(shape, probes);
  const generations = Math.ceil(matches / perGeneration);
  return { generations, probes, samples, matches: generations * perGeneration };
}

/** The bot twice, with these endings to its name, and then the opponents. */
function twice(bot: Entrant, endings: readonly string[], opponents: readonly Entrant[]): Entrant[] {
  const all = [...endings.map((ending) => ({ ...bot, name: bot.name + ending })), ...opponents];
  const names = tellApart(all.map(({ name }) => [name]));
  return all.map((entrant, index) => ({ ...entrant, name: names[index] ?? entrant.name }));
}

export async function planTuning(
  request: TuneRequest,
  { game, bots: registry, cases, quotas, member }: Planner,
): Promise<Plan<TuneSpec>> {
  const { against = [], seed, test, fresh, matches: wanted = DEFAULT_TUNING_MATCHES } = request;
  checkTestFor(game, request);
  const seats = seatsAt(game.rules.seats, request.seats);
  enforceQuota(quotas, 'bots', 2 + against.length);
  enforceQuota(quotas, 'matches', wanted);
  const [bot, ...opponents] = await registry.resolveEntrants(game, [request.bot, ...against]);
  if (!bot) throw new Error('the bot was not resolved');
  const conditions = resolveConditions(game, request, [bot, ...opponents]);
  const declared = await registry.parametersOf(game, bot);
  checkTunable(bot.name, { ...bot, parameters: declared }, opponents.length);
  const start = valuesOf(declared, bot.parameters);
  const parameters = declared.map((each) => ({ ...each, value: start[each.name] ?? each.value }));

  // The cases or openings that shape the values are not their evidence.
  const sets = conditions.cases && (await cases.halve(conditions.cases, member));
  const books = conditions.book && halveBook(conditions.book);
  const onHalf = (half: 0 | 1) => ({
    ...conditions,
    ...(sets && { cases: sets[half] }),
    ...(books && { book: books[half] }),
  });
  const base = { ...chooseSeeds(seed, game), conditions: onHalf(0), seats, fresh };
  const scoring = chooseScoring(game.rules, seats, conditions);
  // Planned now, so that what it would refuse is refused before any match.
  const closing = planComparisonOf(
    {
      ...base,
      conditions: onHalf(1),
      test,
      entrants: twice(bot, ['-tuned', ''], opponents),
      ...bestIn(game),
    },
    scoring,
    request.maxMatches,
    quotas.matches,
  );
  const entrants = twice(bot, ['+', '-'], opponents);
  const { matches, ...size } = sizeOf({ entrants, seats }, wanted);
  enforceQuota(quotas, 'matches', Math.max(matches, closing.matches));
  const spec: TuneSpec = {
    ...base,
    ...size,
    kind: 'tune',
    entrants,
    parameters,
    closing: closing.spec,
  };
  const search = new Search({ spec, scoring, state: null });
  return {
    spec,
    matches,
    summary: { tuning: search.describe() },
    pairings: search.pairings(),
  };
}
