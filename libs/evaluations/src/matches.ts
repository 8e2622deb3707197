import {
  InputError,
  ServiceError,
  conditionsOf,
  makeMatchId,
  nothingIf,
  parseMatchId,
  type Match,
  type MatchKey,
  type MatchQuery,
  type Page,
} from '@ludus/contracts';
import { REPLAY_FORMAT, entrantInSeat, type Replay } from '@ludus/match';
import { splitReplayFile } from '@ludus/match/node';
import { botsOfPairing } from '@ludus/scheduling';
import {
  toPage,
  type MatchSet,
  type SeatedResult,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import { ADMIN, attributesOf, type AttributeReader } from './attributes/reader.ts';
import { readSelected } from './attributes/selected-matches.ts';
import { entrantCalled } from './attributes/values.ts';
import type { Context } from './context.ts';
import type { Kinds } from './kinds/index.ts';

function toMatch(
  { id, spec }: StoredEvaluation,
  result: SeatedResult,
  { sources }: AttributeReader,
): Match {
  const { pairing, sample, rotation, seed, turns, actionHash, worker, attempt } = result;
  const bots = botsOfPairing({ spec }, result);
  const { members } = result;
  const seated = members.map(
    (_, seat) => members[entrantInSeat(seat, rotation, members.length)] ?? -1,
  );
  const shown = attributesOf(result, seated, sources);
  const seats = result.seats.map((stored, seat) => {
    const { attributes: _ofGame, logged: _logged, times: _times, ...seatResult } = stored;
    const { name = '', parameters } = bots[entrantInSeat(seat, rotation, bots.length)] ?? {};
    return { bot: name, ...seatResult, ...shown.seats[seat], ...(parameters && { parameters }) };
  });
  return {
    id: makeMatchId(id, result),
    evaluation: id,
    pairing,
    sample,
    rotation,
    seed,
    turns,
    ...shown.match,
    seats,
    actionHash,
    worker,
    attempt,
  };
}

/** Reads stored matches, with the attributes that one reader may see. */
export class Matches {
  private readonly store: Store;
  private readonly kinds: Kinds;
  private readonly cases: Context['cases'];
  private readonly books: Context['books'];

  constructor(
    context: Context,
    private readonly reader = ADMIN,
  ) {
    ({ store: this.store, kinds: this.kinds, cases: this.cases, books: this.books } = context);
  }

  async list(id: string, query: MatchQuery): Promise<Page<Match>> {
    const { cursor, limit, bot, opponent, result, fault, pairing, lostBy, faults, unbroken } =
      query;
    if (result && bot === undefined)
      throw new InputError(`name the bot whose result is to be a ${result}`);
    const evaluation = await this.kinds.get(this.store, id);
    const after = cursor === undefined ? undefined : parseMatchId(cursor);
    if (cursor !== undefined && after?.evaluation !== id) {
      throw new InputError(`the cursor must be the id of a match of evaluation ${id}`);
    }
    const entrantOf = (name?: string) =>
      name === undefined ? undefined : entrantCalled(evaluation, name);
    const sought = {
      after,
      pairing,
      endSample: query.counted ? evaluation.kind.endSample(evaluation) : undefined,
      entrant: entrantOf(bot),
      opponent: entrantOf(opponent),
      result,
      fault,
      lostByEntrant: entrantOf(lostBy),
      withFaults: faults,
      limit: limit + 1,
    };
    const read = (bounds: { among?: MatchSet; before: MatchKey | undefined }) =>
      this.store.results.list(evaluation.number, {
        ...sought,
        among: bounds.among,
        before: bounds.before,
      });
    const firstUnplayed =
      unbroken && evaluation.status !== 'finished'
        ? () => this.firstUnplayed(evaluation)
        : undefined;
    const results = query.where?.length
      ? await readSelected<SeatedResult>(this.store, evaluation, {
          where: query.where,
          sources: this.reader.sources,
          firstUnplayed,
          read,
          isFull: after && ((page) => page.length > limit),
        })
      : await read({ before: await firstUnplayed?.() });
    const matches = results.map((result) => toMatch(evaluation, result, this.reader));
    await evaluation.kind.annotate(this.store, evaluation, matches, false);
    return toPage(matches, limit, (last) => last.id);
  }

  async get(id: string): Promise<Match> {
    const { evaluation, result } = await this.find(id);
    const match = toMatch(evaluation, result, this.reader);
    await evaluation.kind.annotate(this.store, evaluation, [match], true);
    const conditions = conditionsOf(evaluation.spec, match.pairing);
    await this.cases.annotate(match, conditions);
    await this.books.annotate(match, conditions);
    return match;
  }

  async replay(id: string): Promise<Replay> {
    const { evaluation, result } = await this.find(id);
    const stored = await this.store.results.findReplayFile(evaluation.number, result);
    const rotations = evaluation.kind.rotationsOf(evaluation.spec, result.members);
    const index =
      (result.sample - (stored?.firstSample ?? 0)) * rotations.length +
      rotations.indexOf(result.rotation);
    if (stored?.file.length === 0)
      throw new InputError(`the replay of match ${id} was removed to save space`, 'not-found');
    const replay = stored && (await parseReplayFile(stored.file, index));
    if (!replay) throw new InputError(`match ${id} has no stored replay`, 'not-found');
    return replay;
  }

  /** Of a match that exists. Nothing if its replay was removed to stay within the budget. */
  findReplay(id: string): Promise<Replay | undefined> {
    return this.replay(id).catch(nothingIf('not-found'));
  }

  /** Batches finish out of order, and a cursor that had passed this match would never return to it. */
  private async firstUnplayed({ number }: StoredEvaluation): Promise<MatchKey | undefined> {
    // In this order, because samples move from their pairing to a lease.
    const unleased = await this.store.pairings.firstUnleased(number);
    const leases = await this.store.leases.all(number);
    const gaps = leases.map((lease) =>
      lease.kind === 'batch'
        ? { pairing: lease.pairing, sample: lease.firstSample, rotation: 0 }
        : { pairing: 0, sample: 0, rotation: 0 },
    );
    if (unleased)
      gaps.push({ pairing: unleased.pairing, sample: unleased.nextSample, rotation: 0 });
    return gaps.sort((one, other) => one.pairing - other.pairing || one.sample - other.sample)[0];
  }

  private async find(id: string) {
    const key = parseMatchId(id);
    const evaluation = key && (await this.store.evaluations.find('id', key.evaluation));
    const [result] = evaluation
      ? await this.store.results.list(evaluation.number, { only: key, limit: 1 })
      : [];
    if (!evaluation || !result) throw new InputError(`there is no match "${id}"`, 'not-found');
    return { evaluation: await this.kinds.open(this.store, evaluation), result };
  }
}

export async function parseReplayFile(
  file: Uint8Array,
  index: number,
): Promise<Replay | undefined> {
  const line = (await splitReplayFile(file))[index];
  if (line === undefined) return undefined;
  const replay = JSON.parse(line) as { format: number };
  if (replay.format !== REPLAY_FORMAT) {
    throw new ServiceError('this replay was stored by a newer Ludus; upgrade this one');
  }
  return replay as Replay;
}
