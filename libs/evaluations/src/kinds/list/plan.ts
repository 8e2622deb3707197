// A list is checked and spooled as it arrives, and goes into SQL in one transaction once it is whole.
// So a slow client holds no lock, and a bad line or a broken connection leaves nothing to undo.

import {
  InputError,
  STANDARD_SEED,
  enforceQuota,
  type ListRequest,
  type ListedMatch,
} from '@ludus/contracts';
import { DIALECT, sampleSeed } from '@ludus/match';
import { seedOfSample } from '@ludus/match/node';
import type { StoredLine, StoredOptions } from '@ludus/store';
import { createHash } from 'node:crypto';
import { resolveConditions } from '../../games/conditions.ts';
import { dialectIn, refuseMisfits, withDialect } from '../../games/dialects.ts';
import type { Plan, Planner, SpecOf } from '../kind.ts';
import { chooseSeeds, loadKeying, type Table } from '../seeds.ts';
import { readList } from './lines.ts';
import { Seatings, type Seating } from './seatings.ts';
import { Spool } from './spool.ts';

/** How much of a list is in memory at a time. Within it, lines with the same options are put together. */
const SLICE = { lines: 10_000, characters: 4 * 2 ** 20 };

interface Slice {
  readonly lines: readonly StoredLine[];
  readonly optionSets: readonly StoredOptions[];
}

type Waiting = Omit<StoredLine, 'pairing' | 'sample'> & { readonly seating: Seating };

/** Turns lines into samples, a slice at a time. */
class Slicer {
  private waiting: Waiting[] = [];
  private optionSets: StoredOptions[] = [];
  private readonly setsByText = new Map<string, number>();
  private characters = 0;

  constructor(
    private readonly request: ListRequest,
    private readonly spool: Spool<Slice>,
    private readonly planner: Planner,
  ) {}

  async add(line: Omit<Waiting, 'optionSet'>, options: ListedMatch['options']): Promise<void> {
    this.waiting.push({ ...line, optionSet: this.optionSetFor(options, line.line) });
    this.characters += String(line.tag).length;
    if (this.waiting.length >= SLICE.lines || this.characters >= SLICE.characters)
      await this.flush();
  }

  async flush(): Promise<void> {
    const lines = this.waiting
      .sort((one, other) => one.optionSet - other.optionSet)
      .map(({ seating, ...line }) => ({
        ...line,
        pairing: seating.pairing,
        sample: seating.samples++,
      }));
    await this.spool.add({ lines, optionSets: this.optionSets });
    [this.waiting, this.optionSets, this.characters] = [[], [], 0];
    this.setsByText.clear();
  }

  /** A set is numbered by the first line of the slice that has it. */
  private optionSetFor(given: ListedMatch['options'], line: number): number {
    const text = JSON.stringify(given ?? {});
    const known = this.setsByText.get(text);
    if (known !== undefined) return known;
    const { game, member } = this.planner;
    const conditions = resolveConditions(game, { ...this.request, options: given });
    member?.checkOptions(game, conditions.options);
    const options = JSON.stringify(conditions.options);
    this.optionSets.push({ optionSet: line, options });
    this.setsByText.set(text, line);
    this.characters += text.length + options.length;
    return line;
  }
}

/** `lines` is NDJSON, with a `ListedMatch` on each line. */
export type StreamedList = ListRequest & { readonly lines: AsyncIterable<Uint8Array> };

export async function planList(
  request: StreamedList,
  planner: Planner,
): Promise<Plan<SpecOf<'list'>>> {
  const { seed = STANDARD_SEED, fresh } = request;
  const { game, bots: registry, quotas } = planner;
  const usual = chooseSeeds(request.seed, game);
  const seatings = new Seatings(game, registry, quotas);
  const spool = await Spool.open<Slice>();
  try {
    const slicer = new Slicer(request, spool, planner);
    const linesHash = createHash('sha256');
    let [matches, seeded] = [0, 0];
    let dialect: string | undefined;
    await readList(request.lines, quotas, async (match, line) => {
      enforceQuota(quotas, 'matches', ++matches);
      if (match.seed !== undefined) seeded++;
      // A bot's randomness follows one rule in all of an evaluation's matches.
      if (usual.seedRule === 'keyed' && seeded > 0 && seeded < matches) {
        throw new InputError(
          `${game.rules.name} has secrets, so give a "seed" on every line, on none, or in the query for the lines without one`,
        );
      }
      linesHash.update(JSON.stringify([line, match]));
      const seating = await seatings.of(match.bots);
      const bots = seatings.botsOf(seating);
      const options = withDialect(game, match.options ?? {}, bots);
      await slicer.add(
        {
          line,
          seating,
          seed: match.seed ?? sampleSeed(seed, matches - 1),
          tag: match.tag ?? null,
        },
        options,
      );
      refuseMisfits(game, { options, openings: request.openings }, bots);
      dialect ??= dialectIn(game, options);
      if (dialect !== dialectIn(game, options))
        throw new InputError(
          `a list has one dialect, and its first line's is ${dialect ?? ''}: name it in the "options" of every line`,
        );
    });
    if (matches === 0) throw new InputError('the list has no matches');
    await slicer.flush();

    const { all, entrants } = seatings;
    const conditions = resolveConditions(game, {
      ...request,
      options: dialect ? { [DIALECT]: dialect } : {},
    });
    const seats = all.reduce((most, { members }) => Math.max(most, members.length), 0);
    const seeds = seeded > 0 ? chooseSeeds(seed, game) : usual;
    return {
      spec: { kind: 'list', ...seeds, conditions, entrants, seats, fresh },
      pairings: all,
      streamed: { lines: linesHash.digest('hex') },
      close: () => spool.close(),
      matches,
      async storeMore(store, evaluation) {
        const pairings = all.map<Table>(await loadKeying(store, evaluation));
        const keyed = (line: StoredLine) => {
          const secret = pairings[line.pairing]?.setup?.seed;
          return secret === undefined ? line : { ...line, seed: seedOfSample(secret, line.sample) };
        };
        for await (const { lines, optionSets } of spool.values())
          await store.lists.add(evaluation.number, lines.map(keyed), optionSets);
        if (seeded > 0) await store.lists.countAlike(evaluation.number);
      },
    };
  } catch (error) {
    await spool.close();
    throw error;
  }
}
