import {
  Hash,
  InputError,
  MAX_GAME_MB,
  inMemory,
  sharedPartsOf,
  type GameVersion,
  type OwnGameScript,
} from '@ludus/contracts';
import type { GameCatalog, GameFacts } from '@ludus/games';
import { admitGame, unpackGame } from '@ludus/programs';
import type { Store } from '@ludus/store';

/** A store's games: the bundled ones, and users' own by name and by hash. None of their code runs here. */
export class GameRegistry {
  private readonly versions = new Map<string, GameVersion>();

  constructor(
    private readonly store: Store,
    private readonly catalog: GameCatalog,
  ) {}

  /** It becomes the version that the game's name stands for. */
  async add(upload: Uint8Array): Promise<GameVersion> {
    const { hash, outline, bytes, parts } = admitGame(upload);
    for (const [name, part] of parts) await this.store.packages.add(name, inMemory(part));
    // Or they would go with a member's set of the same cases.
    if (outline.cases) await this.store.cases.add(outline.cases);
    await this.store.packages.add(hash, inMemory(bytes));
    await this.store.games.setLatest(outline.name, hash);
    return { hash, outline };
  }

  async list(): Promise<GameVersion[]> {
    const latest = await this.store.games.latest();
    return (await Promise.all(latest.map(({ hash }) => this.read(hash)))).flatMap(
      (version) => version ?? [],
    );
  }

  /** A user's game, by `NAME` or `NAME@HASH`. */
  async find(reference: string): Promise<GameVersion> {
    const [name, pinned, ...rest] = reference.toLowerCase().split('@');
    const latest = await this.store.games.latest();
    const hash = Hash.safeParse(pinned ?? latest.find((game) => game.name === name)?.hash).data;
    const version = hash === undefined ? undefined : await this.read(hash);
    if (version && version.outline.name === name && rest.length === 0) return version;
    const names = [...this.catalog.latest.map(({ rules }) => rules), ...latest].map(
      ({ name }) => name,
    );
    throw new InputError(
      `unknown game "${reference}" (the games are: ${names.join(', ')})`,
      'not-found',
    );
  }

  /** Without its source map, which holds the files as they were written. */
  async readScript(reference: string): Promise<OwnGameScript> {
    const version = await this.find(reference);
    const bytes = await readPackage(this.store, version.hash);
    const code = bytes && unpackGame(bytes).script?.code;
    if (code !== undefined) return { ...version, code };
    throw new InputError(
      `${version.outline.name} has no script, as its referee is a program`,
      'not-found',
    );
  }

  /** Whether members may have this referee or these cases. Only latest versions count, so a new one can take that back. */
  async shares(hash: string): Promise<boolean> {
    return (await this.list()).some(({ outline }) => sharedPartsOf(outline).includes(hash));
  }

  /** Whether this is the hash of any version of a user's game. */
  async has(hash: string): Promise<boolean> {
    return (await this.read(hash)) !== undefined;
  }

  /** The game that new work under this name is played with. */
  async named(reference: string): Promise<GameFacts> {
    return this.catalog.findBundled(reference) ?? this.catalog.addFacts(await this.find(reference));
  }

  private async read(hash: string): Promise<GameVersion | undefined> {
    const version = this.versions.get(hash) ?? (await loadGameVersion(this.store, hash));
    if (version) this.versions.set(hash, version);
    return version;
  }
}

export async function loadGameVersion(
  store: Store,
  hash: string,
): Promise<GameVersion | undefined> {
  const bytes = await readPackage(store, hash);
  try {
    return bytes && { hash, outline: unpackGame(bytes).outline };
  } catch (error) {
    // It is a bot's hash.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Anyone may name any hash, and a bot's package may be ten times as large as a game's. */
async function readPackage(store: Store, hash: string): Promise<Uint8Array | undefined> {
  const content = await store.packages.open(hash);
  if (!content || content.size > MAX_GAME_MB * 2 ** 20) return undefined;
  return content.read(0, content.size);
}
