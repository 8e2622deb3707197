import {
  InputError,
  makeMatchId,
  rotationsOf,
  type Entrant,
  type JudgeSpec,
  type Page,
  type PageQuery,
  type Verdict,
} from '@ludus/contracts';
import { FAULT_KINDS } from '@ludus/match';
import type { Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { loadOwners } from '../../owners.ts';
import { addRareCounts, noFaults, parseTally, type RareCounts } from '../../scoring/tally.ts';
import { loadScores } from '../fixed-schedule.ts';
import { decide, judgeScores } from './pass-mark.ts';
import { failuresIn } from './referee-failures.ts';

const NO_OPPONENT = 'it can meet no opponent, as they all need the one seat that it can take';
const UNPLAYED = { wins: 0, draws: 0, losses: 0, faults: noFaults(), gaveUp: 0, firstFault: null };

/** From the log, since a tally has no scores. */
const scoresIn = async (store: Store, pairing: StoredPairing) =>
  [...(await loadScores(store, pairing)).values()].map(({ score }) => score);

async function recordOf(
  store: Store,
  id: string,
  { entrants, opponents, sets, need }: JudgeSpec,
  entrant: number,
  pairings: readonly StoredPairing[],
): Promise<Pick<Verdict, 'verdict' | 'series' | 'faults' | 'firstFault'> & RareCounts> {
  const totals: Pick<Verdict, 'faults' | 'firstFault'> & RareCounts = {
    faults: noFaults(),
    firstFault: null,
  };
  const { score } = need;
  const met: Pick<Entrant, 'name' | 'seats'>[] =
    score === undefined ? entrants.slice(0, opponents) : [{ name: '' }];
  let next = (entrant - opponents) * met.length * sets.length;
  const series = [];
  for (const { name: opponent, seats } of met) {
    const canMeet = rotationsOf([entrants[entrant] ?? {}, { seats }]).length > 0;
    for (const { label: set } of sets) {
      // By its place, since earlier releases left gaps in the numbers.
      const stored = pairings[next++];
      if (!canMeet || !stored) continue;
      const { pairing } = stored;
      const { wins, draws, losses, ...tally } = parseTally(stored.tally).members[0] ?? UNPLAYED;
      const record =
        score === undefined
          ? { wins, draws, losses, verdict: decide(need, wins, draws + losses) }
          : judgeScores({ ...need, score }, await scoresIn(store, stored));
      series.push({ pairing, opponent, set, ...record });
      for (const kind of FAULT_KINDS) totals.faults[kind] += tally.faults[kind];
      addRareCounts(totals, tally);
      totals.firstFault ??= tally.firstFault && {
        ...tally.firstFault.fault,
        match: makeMatchId(id, { ...tally.firstFault, pairing }),
      };
    }
  }
  const decisions = series.map(({ verdict }) => verdict);
  const worst = (['fail', 'undecided'] as const).find((each) => decisions.includes(each));
  return { verdict: worst ?? (series.length > 0 ? 'pass' : 'fail'), series, ...totals };
}

/** Only a judging has any. The cursor is the number of submissions that went before. */
export async function listVerdicts(
  store: Store,
  { id, number, spec, state }: StoredEvaluation,
  { cursor = '0', limit }: PageQuery,
): Promise<Page<Verdict>> {
  if (spec.kind !== 'judge') return { items: [], next: null };
  if (!/^\d{1,9}$/.test(cursor)) throw new InputError('that is not a cursor of verdicts');

  const pairings = await store.pairings.all(number);
  const [first, end] = [Number(cursor), Number(cursor) + limit];
  const checks = await store.checks.range(number, first, end);
  const submissions = spec.submissions.slice(first, end);
  const judged = spec.entrants.filter(({ name }) => submissions.includes(name));
  const owners = await loadOwners(store, spec.conditions.game, judged);
  const failures = failuresIn({ state });
  const items: Verdict[] = [];
  for (const bot of submissions) {
    const check = checks.get(first + items.length);
    const { problem, buildOutput } = check ?? { problem: null, buildOutput: '' };
    const entrant = spec.entrants.findIndex(({ name }) => name === bot);
    const record =
      problem === null
        ? await recordOf(store, id, spec, entrant, pairings)
        : { verdict: 'fail' as const, series: [], faults: noFaults(), firstFault: null };
    const unmet = record.series.length === 0 ? NO_OPPONENT : null;
    const owner = owners.get(bot);
    const { batches, setAside } = failures[entrant] ?? {};
    items.push({
      bot,
      ...(owner && { owner }),
      ...record,
      ...(batches && { refereeFailures: batches.length }),
      ...(setAside !== undefined && { setAside }),
      problem: problem ?? unmet,
      buildOutput,
    });
  }
  return { items, next: end < spec.submissions.length ? String(end) : null };
}
