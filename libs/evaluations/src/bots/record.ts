// A bot's record comes from the tallies of its pairings, so the number of matches makes no difference
// to the work.

import {
  InputError,
  makeMatchId,
  type BotRecord,
  type FaultRecord,
  type OpponentRecord,
  type Page,
  type PageQuery,
  type PlayedIn,
} from '@ludus/contracts';
import { FAULT_KINDS, type FaultKind } from '@ludus/match';
import { toPage, type BotKey, type Entry, type Store } from '@ludus/store';
import { KINDS, type Kinds } from '../kinds/index.ts';
import { addRecord, type WinRecord } from '../scoring/standings.ts';
import {
  addRareCounts,
  firstFaultOf,
  parseTally,
  recordAgainst,
  type RareCounts,
  type Tally,
} from '../scoring/tally.ts';

type Place = Pick<Entry, 'evaluation' | 'entrant'>;

interface Pairing {
  readonly evaluation: number;
  readonly pairing: number;
  readonly members: readonly number[];
  readonly identity: string | null;
  readonly tally: Tally;
}

const NO_RECORD = { wins: 0, draws: 0, losses: 0 };

const placeOf = ({ evaluation, entrant }: Place) => `${evaluation} ${entrant}`;
const byPlace = <Row extends Place>(rows: readonly Row[]) =>
  new Map(rows.map((row) => [placeOf(row), row]));
const matchesIn = (pairings: readonly Pairing[]) =>
  pairings.reduce((sum, { tally }) => sum + tally.matches, 0);

function entryIn<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

async function pairingsOf(store: Store, bot: BotKey, range?: [number, number]): Promise<Pairing[]> {
  const rows = await store.entries.talliesOf(bot, range);
  return rows.map((row) => ({ ...row, tally: parseTally(row.tally) }));
}

/**
 * Pairings of one identity hold the same matches from sample 0 on, so the fullest stands for all.
 * Those of lists have lines of their own, and they add up where `isOriginal` says that none was reused.
 */
function withoutRepeats(all: readonly Pairing[], isOriginal: (pairing: Pairing) => boolean) {
  const twins = new Map<string | Pairing, Pairing[]>();
  for (const pairing of all) entryIn(twins, pairing.identity ?? pairing, () => []).push(pairing);
  const kept = [...twins.values()].flatMap((group) =>
    group.reduce(
      (best, pairing) => (pairing.tally.matches > matchesIn(best) ? [pairing] : best),
      group.filter(isOriginal),
    ),
  );
  return kept.sort(
    (one, other) => other.evaluation - one.evaluation || one.pairing - other.pairing,
  );
}

/** Sums pairings that come newest evaluation first, and in schedule order. */
class RecordSum {
  private readonly opponents = new Map<string, OpponentRecord>();
  private readonly parts = new Map<string, OpponentRecord['parts'][number]>();
  private readonly faults = new Map<FaultKind, FaultRecord>();
  private readonly faultParts = new Map<string, FaultRecord['parts'][number]>();
  private readonly totals: RareCounts = {};

  addResults(
    evaluation: string,
    own: Entry,
    rival: Pick<Entry, 'entrant' | 'name' | 'version' | 'label'>,
    record: WinRecord,
  ): void {
    const { name } = rival;
    const total = entryIn(this.opponents, name, () => ({ name, ...NO_RECORD, parts: [] }));
    const part = entryIn(this.parts, `${placeOf(own)} ${rival.entrant}`, () => {
      const added = {
        evaluation,
        bot: own.label,
        version: own.version,
        opponent: rival.label,
        opponentVersion: rival.version || null,
        ...NO_RECORD,
      };
      total.parts.push(added);
      return added;
    });
    addRecord(total, record);
    addRecord(part, record);
  }

  addFaults(evaluation: string, own: Entry, { pairing, tally }: Pairing, member: number): void {
    const { label: bot, version, hash } = own;
    const ownTally = tally.members[member];
    addRareCounts(this.totals, ownTally);
    for (const kind of FAULT_KINDS) {
      const count = ownTally?.faults[kind];
      if (!count) continue;
      const total = entryIn(this.faults, kind, () => ({ kind, count: 0, parts: [], first: null }));
      total.count += count;
      entryIn(this.faultParts, `${placeOf(own)} ${kind}`, () => {
        const added = { evaluation, bot, version, count: 0 };
        total.parts.push(added);
        return added;
      }).count += count;
      const first = total.first ? undefined : firstFaultOf(ownTally, kind);
      if (!first) continue;
      const match = makeMatchId(evaluation, { ...first, pairing });
      total.first = { ...first.fault, match, version, hash };
    }
  }

  describe(): Omit<BotRecord, 'matches'> {
    return {
      opponents: [...this.opponents.values()].sort(
        (one, other) => other.losses - one.losses || (one.name < other.name ? -1 : 1),
      ),
      faults: FAULT_KINDS.flatMap((kind) => this.faults.get(kind) ?? []),
      ...this.totals,
    };
  }
}

/** In all its evaluations, where a reused match counts in each. */
export async function countMatches(store: Store, bot: BotKey): Promise<number> {
  return matchesIn(await pairingsOf(store, bot));
}

/** From its owner's evaluations and admins'. Another member could make it lose, with a limit that it cannot meet. */
export async function recordOf(store: Store, bot: BotKey): Promise<BotRecord> {
  const owner = await store.accounts.ownerOf(bot);
  const entries = await store.entries.entriesOf(bot);
  const [own, company] = [byPlace(entries), byPlace(await store.entries.companyOf(bot))];
  const evaluations = new Map(
    (await store.entries.evaluationsOf(bot))
      .filter((row) => row.owner === null || row.owner === owner)
      .map((row) => [row.number, row]),
  );
  const all = (await pairingsOf(store, bot)).filter((each) => evaluations.has(each.evaluation));
  const lists = new Set(
    entries.flatMap((each) => (KINDS[each.kind].reuse.countSameInputs ? each.evaluation : [])),
  );
  const pairings = withoutRepeats(
    all,
    ({ evaluation }) => lists.has(evaluation) && evaluations.get(evaluation)?.reused === 0,
  );

  const sum = new RecordSum();
  for (const pairing of pairings) {
    const { evaluation, members, tally } = pairing;
    const id = evaluations.get(evaluation)?.id;
    const places = members.map((entrant) => placeOf({ evaluation, entrant }));
    places.forEach((place, member) => {
      const entry = own.get(place);
      if (!entry || id === undefined) return;
      sum.addFaults(id, entry, pairing, member);
      places.forEach((otherPlace, other) => {
        const rival = own.has(otherPlace) ? undefined : company.get(otherPlace);
        if (rival) sum.addResults(id, entry, rival, recordAgainst(tally, member, other));
      });
    });
  }
  return { matches: matchesIn(pairings), ...sum.describe() };
}

/** Each with the figures of its own standings, whatever it has reused. */
export async function playedIn(
  store: Store,
  kinds: Kinds,
  bot: BotKey,
  { cursor = '999999999', limit }: PageQuery,
): Promise<Page<PlayedIn>> {
  if (!/^\d{1,9}$/.test(cursor)) throw new InputError('that is not a cursor of evaluations');
  const found = await store.entries.playedIn(bot, Number(cursor), limit + 1);
  const { items, next } = toPage(found, limit, (last) => String(last.number));
  const range: [number, number] = [items.at(-1)?.number ?? 0, items[0]?.number ?? 0];

  const records = new Map<string, WinRecord>();
  for (const { evaluation, members, tally } of await pairingsOf(store, bot, range)) {
    members.forEach((entrant, member) => {
      const total = entryIn(records, placeOf({ evaluation, entrant }), () => ({ ...NO_RECORD }));
      members.forEach((rival, other) => {
        if (rival !== entrant) addRecord(total, recordAgainst(tally, member, other));
      });
    });
  }

  const entries = await store.entries.entriesOf(bot);
  const listings: PlayedIn[] = [];
  for (const { id, number } of items) {
    const row = await store.evaluations.find('id', id);
    if (!row) continue;
    const opened = await kinds.open(store, row);
    const { spec, status } = opened;
    const { test, ladder } = opened.kind.describe(opened);
    const own = entries.filter(({ evaluation }) => evaluation === number);
    listings.push({
      ...{ id, kind: spec.kind, status, createdAt: new Date(row.createdAt).toISOString() },
      // The verdict is about the candidate.
      ...(test && own[0]?.entrant === 0 && { test }),
      ...(ladder !== undefined && { ladder }),
      entries: own.map((entry) => ({
        bot: entry.label,
        version: entry.version,
        ...(records.get(placeOf(entry)) ?? NO_RECORD),
      })),
    });
  }
  return { items: listings, next };
}
