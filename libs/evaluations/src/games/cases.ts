import {
  InputError,
  decodeText,
  inMemory,
  type BotFile,
  type Cases,
  type Conditions,
  type Match,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { CASE_OPTION } from '@ludus/match';
import { entryOfSeed } from '@ludus/match/node';
import { packCases, unpackCases, withoutExtension, type Case } from '@ludus/programs';
import type { Store } from '@ludus/store';
import type { Member } from '../members/member.ts';

/** The game, as played on these cases in place of its seeds or its own cases. */
export const onCases = <Game extends GameFacts>(game: Game, { hash, count }: Cases): Game => ({
  ...game,
  rules: { ...game.rules, cases: { hash, count } },
});

/** A store's sets of cases, by hash. */
export class CaseRegistry {
  /** A reader steps through one evaluation's matches, and a set may take 100 MB. */
  private last: { hash: string; cases: WeakRef<Case[]> } | undefined;

  constructor(private readonly store: Store) {}

  /** Each file is a case, called by its path without the extension. */
  add(files: readonly BotFile[], member?: Member): Promise<Cases> {
    const cases = files.map(({ path, bytes }) => ({
      name: withoutExtension(path),
      text: decodeText(bytes),
    }));
    return this.keep(cases, member);
  }

  /** Stores every other case as one set, and the rest as another. Their order is that of their digests. */
  async halve({ hash, count }: Cases, member?: Member): Promise<[Cases, Cases]> {
    if (count < 2)
      throw new InputError('a tuning needs two cases or more, since it keeps half for its test');
    const cases = await this.read(hash);
    const half = (rest: number) =>
      this.keep(
        cases.filter((_, index) => index % 2 === rest),
        member,
      );
    return [await half(0), await half(1)];
  }

  /** Stores the first so many as a set. By their digests, those are as good as drawn at random. */
  async narrow(all: Cases, count: number, member?: Member): Promise<Cases> {
    if (count >= all.count) return all;
    return this.keep((await this.read(all.hash)).slice(0, count), member);
  }

  private async keep(given: readonly Case[], member?: Member): Promise<Cases> {
    const { bytes, ...cases } = packCases(given);
    await this.store.transaction(async (store) => {
      await member?.makeRoomForCases(store, cases.hash, bytes.length);
      await store.packages.add(cases.hash, inMemory(bytes));
      await store.cases.add(cases, member?.name);
    });
    return cases;
  }

  /** Hashes are public, and whoever plays on a set gets to see it. So a member may name only their own. */
  async layOver(game: GameFacts, hash: string | undefined, member?: Member): Promise<GameFacts> {
    if (hash === undefined || hash === game.rules.cases?.hash) return game;
    const { cases } = (await this.store.cases.find(hash, member?.name)) ?? {};
    if (cases) return onCases(game, cases);
    throw new InputError(`you have uploaded no set of cases with the hash ${hash}`, 'not-found');
  }

  /** With its case's text among its options, a match can be shown and played again without the set. */
  async annotate(match: Match, { cases, options }: Conditions): Promise<void> {
    if (!cases || match.seed === null) return;
    const chosen = (await this.read(cases.hash))[entryOfSeed(match.seed, cases.count)];
    if (!chosen) throw new Error(`the set ${cases.hash} has fewer than ${cases.count} cases`);
    match.options = { ...(match.options ?? options), [CASE_OPTION]: chosen.text };
  }

  private async read(hash: string): Promise<Case[]> {
    const kept = this.last?.hash === hash && this.last.cases.deref();
    if (kept) return kept;
    const content = await this.store.packages.open(hash);
    if (!content) throw new InputError(`no set of cases has the hash ${hash}`, 'not-found');
    const cases = unpackCases(await content.read(0, content.size));
    this.last = { hash, cases: new WeakRef(cases) };
    return cases;
  }
}
