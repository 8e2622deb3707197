import type { Quotas } from '@ludus/contracts';
import type { AllowedHosts } from '@ludus/programs';
import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { BotRegistry } from './bots/registry.ts';
import { BookRegistry } from './games/books.ts';
import { CaseRegistry } from './games/cases.ts';
import { GameRegistry } from './games/registry.ts';
import { Kinds } from './kinds/index.ts';
import type { Planner } from './kinds/kind.ts';
import type { Member } from './members/member.ts';

/** What the classes that answer one caller share. */
export interface Context extends Omit<Planner, 'game'> {
  readonly queue: Queue;
  readonly games: GameRegistry;
  readonly books: BookRegistry;
  readonly kinds: Kinds;
}

export function createContext(
  store: Store,
  queue: Queue,
  quotas: Quotas,
  {
    urlHosts,
    member,
    kinds = new Kinds(),
  }: { urlHosts?: AllowedHosts | undefined; member?: Member | undefined; kinds?: Kinds } = {},
): Context {
  const bots = new BotRegistry(store, quotas, urlHosts, member);
  const games = new GameRegistry(store, kinds.games);
  const [cases, books] = [new CaseRegistry(store), new BookRegistry(store, bots, member)];
  return { store, queue, quotas, member, kinds, bots, games, cases, books };
}
