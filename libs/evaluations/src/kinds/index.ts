import { coresOf } from '@ludus/contracts';
import { GameCatalog, type GameFacts, type GameKey } from '@ludus/games';
import type { KindRegistry } from '@ludus/scheduling';
import type { Store, StoredEvaluation } from '@ludus/store';
import { loadGameVersion } from '../games/registry.ts';
import { widthOf } from '../members/caps.ts';
import { chooseScoring, sizesIn } from '../scoring/index.ts';
import { build } from './build/index.ts';
import { comparison } from './comparison/index.ts';
import { judging } from './judging/index.ts';
import type { Kind, KindName, Opened, SpecOf } from './kind.ts';
import { ladder } from './ladder/index.ts';
import { list } from './list/index.ts';
import { tournament } from './tournament/index.ts';
import { tuning } from './tuning/index.ts';

export const KINDS: { readonly [Name in KindName]: Kind<SpecOf<Name>> } = {
  tournament,
  compare: comparison,
  judge: judging,
  tune: tuning,
  ladder,
  list,
  build,
};

/** Joins stored evaluations with their kind, and with the way of scoring that their game's facts call for. */
export class Kinds implements KindRegistry {
  constructor(readonly games = new GameCatalog()) {}

  async open<Row extends StoredEvaluation>(store: Store, row: Row): Promise<Row & Opened> {
    const { spec, owner } = row;
    const kind: Kind = KINDS[spec.kind];
    const game = await this.loadGame(store, spec.conditions);
    const scoring = chooseScoring(game?.rules, sizesIn(spec), spec.conditions);
    return {
      ...row,
      kind,
      scoring,
      width: Math.max(
        coresOf(spec.conditions, spec.entrants),
        owner === null ? 1 : widthOf(spec, kind.footprintOf(spec)),
      ),
    };
  }

  async get(store: Store, id: string): Promise<Opened> {
    return this.open(store, await store.evaluations.get(id));
  }

  /** A transaction that excludes every other on this evaluation. Does nothing if it has been deleted. */
  change<Value>(
    store: Store,
    id: string,
    work: (store: Store, evaluation: Opened) => Promise<Value>,
  ): Promise<Value | undefined> {
    return store.withEvaluation(id, async (store, row) => work(store, await this.open(store, row)));
  }

  /** Throws if this Ludus lacks the rules. */
  async requireGame(store: Store, key: GameKey): Promise<GameFacts> {
    await this.loadGame(store, key);
    return this.games.requireFacts(key);
  }

  /** What a later release has played under newer rules can still be read. */
  async loadGame(store: Store, key: GameKey): Promise<GameFacts | undefined> {
    const known = this.games.findFacts(key);
    if (known || key.gameHash === undefined) return known ?? this.games.findBundled(key.game);
    const version = await loadGameVersion(store, key.gameHash);
    return version && this.games.addFacts(version);
  }
}
