// The figures of the matches that pass some filters, and of their groups. One pass over the columns of the
// attributes says which part each match is in, and a second over those of the outcomes sums the parts.

import {
  InputError,
  enforceQuota,
  parseMatchId,
  type AttributeKeys,
  type Breakdown,
  type BreakdownQuery,
  type Group,
  type Standing,
} from '@ludus/contracts';
import { entrantInSeat } from '@ludus/match';
import type { Store } from '@ludus/store';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Context } from '../context.ts';
import { isOfKind, type Opened } from '../kinds/kind.ts';
import { hasSingles } from '../scoring/sides.ts';
import type { TalliedPairing } from '../scoring/tally.ts';
import { ColumnSamples, figuresFor, type Needs } from './column-samples.ts';
import { groupValues, type Grouping } from './grouping.ts';
import { asOneOf } from './intervals.ts';
import { Leads } from './leads.ts';
import { LEFT_OUT, Partition, type Part } from './partition.ts';
import { ADMIN, type AttributeReader } from './reader.ts';
import { inTurn, select, type Selection } from './selection.ts';

/** The selected matches as one part, or as groups, with what is summed of each. */
interface View {
  readonly partition: Partition;
  readonly leads: Leads | undefined;
  /** Nothing where all are one part. */
  readonly grouping: Grouping | undefined;
}

function partsIn({ kept, values }: Selection, segment: number, grouping?: Grouping): Int8Array {
  const [isKept = new Uint8Array(), own = []] = [kept[segment], values[segment]];
  const parts = new Int8Array(isKept.length).fill(LEFT_OUT);
  for (let match = 0; match < parts.length; match++)
    if (isKept[match]) parts[match] = grouping ? grouping.groupOf(own[match]) : 0;
  return parts;
}

/** Groups show no standings by side, whose fit is the slowest. */
const withoutSides = (pairings: TalliedPairing[]) =>
  hasSingles(pairings)
    ? pairings
    : pairings.map((each) => ({ ...each, tally: { ...each.tally, sides: undefined } }));

/** Answers `--where` and `--by`. */
export class Breakdowns {
  private readonly store: Store;

  constructor(
    private readonly context: Context,
    private readonly reader: AttributeReader = ADMIN,
  ) {
    this.store = context.store;
  }

  async keys(id: string): Promise<AttributeKeys> {
    const { store, reader } = this;
    return store.columns.keys.list((await store.evaluations.get(id)).number, reader.sources);
  }

  get(id: string, query: BreakdownQuery): Promise<Breakdown> {
    return inTurn(this.store, () => this.find(id, query));
  }

  private async find(id: string, { where = [], by }: BreakdownQuery): Promise<Breakdown> {
    const { store, reader } = this;
    const { kinds, quotas } = this.context;
    const before = await kinds.get(store, id);
    if (before.spec.kind === 'tune')
      throw new InputError(
        `a tuning's matches are of many different values. Ask this of the comparison that ends it`,
      );
    if (reader.isLimited) enforceQuota(quotas, 'breakdownBots', before.spec.entrants.length);
    const endSample = before.kind.endSample(before);
    const selection = await select(store, before, { where, by, endSample }, reader.sources);

    // Again, since a bot may have joined a ladder and played before the matches were selected.
    const row = await store.evaluations.findWithSummary(id);
    if (!row) throw new InputError(`evaluation ${id} has been deleted`, 'not-found');
    const evaluation = await kinds.open(store, row);
    const rules = (await kinds.loadGame(store, row.spec.conditions))?.rules;
    const viewOf = (grouping?: Grouping): View => ({
      partition: new Partition(evaluation.scoring, grouping?.groups.length ?? 1),
      leads: isOfKind(evaluation, 'compare') ? new Leads(evaluation, endSample ?? 0) : undefined,
      grouping,
    });
    const filtered = where.length > 0 || by === undefined ? viewOf() : undefined;
    const grouped =
      by === undefined ? undefined : viewOf(groupValues(selection.kept, selection.values));
    const views = [filtered, grouped].filter((each) => each !== undefined);
    await this.sum(evaluation, selection, views, {
      scores: rules?.winnings !== undefined || evaluation.scoring.needsScores === true,
      fingerprints: row.stale || row.summary.copies > 0,
    });
    return {
      ...(filtered && { kept: await this.describeKept(evaluation, filtered) }),
      ...(grouped && {
        groups: await this.describeGroups(
          evaluation,
          grouped,
          selection.hasSeveral ? undefined : by,
        ),
      }),
      ...(selection.hasSeveral && { ofFirstBot: true }),
    };
  }

  private async sum(
    evaluation: Opened,
    selection: Selection,
    views: readonly View[],
    needs: Needs,
  ): Promise<void> {
    const { store, reader } = this;
    const samples = new ColumnSamples(store, evaluation, needs);
    const figures = figuresFor(evaluation, needs);
    let scores = 0;
    for await (const segment of selection.snapshot.read({
      figures,
      keys: [],
      sources: reader.sources,
    })) {
      for (const { partition, leads, grouping } of views) {
        const partOf = partsIn(selection, segment.number, grouping);
        await samples.visit(segment, partOf, (sample) => {
          const part = partition.add(sample, partOf);
          leads?.add(sample, part);
          if (evaluation.scoring.needsScores) scores++;
        });
      }
      // A fit cannot be interrupted, and takes time for each of these.
      const records = views.reduce((total, { partition }) => total + partition.size, scores);
      if (reader.isLimited) enforceQuota(this.context.quotas, 'breakdownRecords', records);
    }
  }

  /** With only the bots that have a match in it. */
  private async rate(evaluation: Opened, pairings: TalliedPairing[]) {
    // The sums before this have held the process for a while, and so will the fit.
    await nextTurn();
    const figures = await evaluation.kind.rate(this.store, evaluation, pairings);
    const { entrants } = evaluation.spec;
    const present = new Set(
      pairings.flatMap(({ members }) => members.map((at) => entrants[at]?.name)),
    );
    const own = figures.standings.filter(({ bot }) => present.has(bot));
    const groups = [...new Set(own.map(({ group }) => group))];
    const standings = own.map((each) => ({ ...each, group: groups.indexOf(each.group) }));
    return { ...figures, standings };
  }

  private async describeKept(evaluation: Opened, { partition, leads }: View) {
    const [part] = partition.close() as [Part];
    const figures = await this.rate(evaluation, part.pairings);
    const { matches, copies, standings, crossTable, unrated, sides, sideAdvantage } = figures;
    for (const standing of standings) await this.completeFault(evaluation, standing);
    const lead = leads?.of(0, 1, distinctOfCandidate(evaluation, standings));
    const { split } = part;
    return { matches, split, copies, standings, crossTable, unrated, sides, sideAdvantage, lead };
  }

  /** `name` is the attribute's, if a filter on it can tell the groups apart. */
  private async describeGroups(
    evaluation: Opened,
    { partition, leads, grouping }: View,
    name: string | undefined,
  ): Promise<Group[]> {
    const [parts, groups] = [partition.close(), [] as Group[]];
    for (const [at, { label, tests }] of (grouping?.groups ?? []).entries()) {
      const { pairings, split } = parts[at] as Part;
      const figures = await this.rate(evaluation, withoutSides(pairings));
      const { matches, standings, unrated, sideAdvantage } = figures;
      groups.push({
        label,
        where: name === undefined ? undefined : tests?.map((test) => name.trim() + test),
        matches,
        split,
        unrated,
        sideAdvantage,
        standings: standings.map((standing) => asOneOf(parts.length, standing)),
        lead: leads?.of(at, parts.length, distinctOfCandidate(evaluation, standings)),
      });
    }
    return groups;
  }

  /** The columns have only the kind of a fault. */
  private async completeFault({ number, spec }: Opened, standing: Standing): Promise<void> {
    const { bot, firstFault } = standing;
    const only = firstFault && parseMatchId(firstFault.match);
    if (!only) return;
    const [result] = await this.store.results.list(number, { only, limit: 1 });
    const fault = result?.seats.find(({ fault }, seat) => {
      const entrant = result.members[entrantInSeat(seat, result.rotation, result.seats.length)];
      return fault && spec.entrants[entrant ?? -1]?.name === bot;
    })?.fault;
    standing.firstFault = fault ? { ...fault, match: firstFault.match } : null;
  }
}

const distinctOfCandidate = ({ spec }: Opened, standings: readonly Standing[]) =>
  standings.find(({ bot }) => bot === spec.entrants[0]?.name)?.distinct ?? 0;
