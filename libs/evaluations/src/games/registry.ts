import {
  Hash,
  InputError,
  MAX_GAME_MB,
  inMemory,
  type GameVersion,
  type OwnGameScript,
} from '@ludus/contracts';
import { findGame } from '@ludus/games';
import { admitGame, knowGame, unpackGame } from '@ludus/programs';
import type { Store } from '@ludus/store';
import { unknownGame } from './conditions.ts';

/** Users' own games, by name and by hash. None of their code runs here. */
export class GameRegistry {
  private readonly versions = new Map<string, GameVersion>();

  constructor(private readonly store: Store) {}

  /** It becomes the version that the game's name stands for. */
  async add(bytes: Uint8Array): Promise<GameVersion> {
    const { hash, outline } = admitGame(bytes);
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

  /** By `NAME` or `NAME@HASH`. */
  async find(reference: string): Promise<GameVersion> {
    const [name, pinned, ...rest] = reference.toLowerCase().split('@');
    const latest = await this.store.games.latest();
    const hash = Hash.safeParse(pinned ?? latest.find((game) => game.name === name)?.hash).data;
    const version = hash === undefined ? undefined : await this.read(hash);
    if (version && version.outline.name === name && rest.length === 0) return version;
    throw unknownGame(
      reference,
      latest.map((game) => game.name),
    );
  }

  /** Without its source map, which holds the files as they were written. */
  async readScript(reference: string): Promise<OwnGameScript> {
    const version = await this.find(reference);
    const bytes = await this.readPackage(version.hash);
    if (!bytes) throw unknownGame(reference);
    return { ...version, code: unpackGame(bytes).script.code };
  }

  /** A name for one version of the game, which `requireGame` knows from now on. */
  async pin(reference: string): Promise<string> {
    const known = findGame(reference);
    return known && known.hash === undefined ? reference : knowGame(await this.find(reference));
  }

  async pinned<Request extends { game: string }>(request: Request): Promise<Request> {
    return { ...request, game: await this.pin(request.game) };
  }

  /** Anyone may name any hash, and a bot's package may be ten times as large as a game's. */
  private async readPackage(hash: string): Promise<Uint8Array | undefined> {
    const content = await this.store.packages.open(hash);
    if (!content || content.size > MAX_GAME_MB * 2 ** 20) return undefined;
    return content.read(0, content.size);
  }

  private async read(hash: string): Promise<GameVersion | undefined> {
    const bytes = this.versions.has(hash) ? undefined : await this.readPackage(hash);
    try {
      if (bytes) this.versions.set(hash, { hash, outline: unpackGame(bytes).outline });
    } catch (error) {
      // It is a bot's hash.
      if (!(error instanceof InputError)) throw error;
    }
    return this.versions.get(hash);
  }
}
