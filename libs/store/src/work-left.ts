// What all running evaluations have yet to play, in a number of queries and rows that their sizes do not change.

import { sql } from 'kysely';
import { checkRangeOf, type CheckRange } from './lease-table.ts';
import type { Database } from './tables.ts';

/** Entrants of one evaluation that are to be told apart have different powers of two. */
export type EntrantTag = readonly [evaluation: number, entrant: number, tag: number];

/** The pairings of one evaluation whose entrants have the same tags. */
export interface PairingGroup {
  readonly evaluation: number;
  /** Of one of them. */
  readonly members: number[];
  readonly samplesPlayed: number;
  /** Under a lease or not. One that was set aside, or dropped with its bot, is neither played nor left. */
  readonly samplesLeft: number;
  /** What one takes: on average over those that are left, or else over all. Null until one is timed. */
  readonly sampleMs: number | null;
  /** Those that have a lease. */
  readonly batches: number;
  /** Of the batch that has been out for longest. */
  readonly issuedAt: number | null;
}

export class WorkLeft {
  constructor(private readonly db: Database) {}

  /** An evaluation without tags is one group. */
  async pairingGroups(tags: readonly EntrantTag[]): Promise<PairingGroup[]> {
    const text = JSON.stringify(tags);
    const list =
      this.db.engine === 'postgres'
        ? sql`json_array_elements(cast(${text} as json))`
        : sql`json_each(${text})`;
    const { rows } = await sql<Omit<PairingGroup, 'members'> & { members: string }>`
      with tags as materialized (
        select cast(value ->> 0 as integer) as evaluation, cast(value ->> 1 as integer) as entrant,
          cast(value ->> 2 as bigint) as tag
        from ${list}
      ), tagged as (
        select tags.evaluation, pairing, sum(distinct tag) as tags
        from tags cross join pairing_members
        where pairing_members.evaluation = tags.evaluation and pairing_members.entrant = tags.entrant
        group by tags.evaluation, pairing
      ), running as (
        select number from evaluations where status = 'running'
      ), leased as (
        select evaluation, pairing, sum(samples) as samples, count(*) as batches,
          min(case when issued = 1 then issued_at end) as issued_at
        from leases where evaluation in (select number from running)
        group by evaluation, pairing
      ), owed as (
        select evaluation, tags, members, samples_played, sample_ms, batches, issued_at,
          pairings.samples - next_sample + coalesce(leased.samples, 0) as samples_left
        from pairings
        left join tagged using (evaluation, pairing)
        left join leased using (evaluation, pairing)
        where evaluation in (select number from running)
      )
      select evaluation, min(members) as members, sum(samples_played) as samples_played,
        cast(sum(samples_left) as bigint) as samples_left,
        coalesce(
          sum(samples_left * sample_ms) / nullif(sum(case when sample_ms is not null then samples_left end), 0),
          avg(sample_ms)
        ) as sample_ms,
        cast(coalesce(sum(batches), 0) as bigint) as batches, min(issued_at) as issued_at
      from owed group by evaluation, tags`.execute(this.db.sql);
    return rows.map((row) => ({ ...row, members: JSON.parse(row.members) as number[] }));
  }

  async checks(): Promise<(CheckRange & { readonly evaluation: number })[]> {
    const rows = await this.db.sql
      .selectFrom('leases')
      .innerJoin('evaluations', 'evaluations.number', 'leases.evaluation')
      .select(['evaluation', 'firstSample', 'samples'])
      .where('status', '=', 'running')
      .where('pairing', 'is', null)
      .execute();
    return rows.map((row) => ({ evaluation: row.evaluation, ...checkRangeOf(row) }));
  }
}
