import {
  BUILTIN_PREFIX,
  InputError,
  checkOverrides,
  inMemory,
  makeBotReference,
  parseBotReference,
  partOf,
  resolvePace,
  tellApart,
  type BotQuery,
  type BotUpload,
  type BotVersion,
  type ByteRange,
  type Entrant,
  type EvaluationRequest,
  type Manifest,
  type PackageBytes,
  type Page,
  type Parameter,
  type Quotas,
} from '@ludus/contracts';
import { hasSecrets, isForOne, takesEngines, threadsIn, type GameFacts } from '@ludus/games';
import {
  AllowedHosts,
  aboutBot,
  packBuiltin,
  packUpload,
  parseBotUrl,
  unpackBot,
  urlIn,
  type PackedBot,
} from '@ludus/programs';
import type { Store } from '@ludus/store';
import { speakerOf } from '../games/dialects.ts';
import type { Member } from '../members/member.ts';
import { loadOwners } from '../owners.ts';
import { claimName, refuseMembersName } from './names.ts';

type Wanted = EvaluationRequest['bots'][number];

export function requireBuiltin(game: GameFacts, reference: string): PackedBot & { name: string } {
  const name = reference.slice(BUILTIN_PREFIX.length).toLowerCase();
  const builtin = game.builtinBots.find((bot) => bot.name === name);
  if (builtin) return { ...packBuiltin(game, builtin), name };
  const names = game.builtinBots.map((bot) => BUILTIN_PREFIX + bot.name).join(', ');
  throw new InputError(`${game.rules.name} has no ${reference} (it has: ${names})`, 'not-found');
}

/** A bot that is ready to be stored. */
export interface NewVersion extends Pick<BotUpload, 'url' | 'updateBotOf' | 'origin'> {
  readonly name: string;
  readonly hash: string;
  readonly manifest: Manifest;
  readonly content: PackageBytes;
}

/** The given bots, joined by `others` and the built-in ones if there are too few to play each other. */
export function withBuiltins<Bot extends Wanted>(
  game: GameFacts,
  bots: readonly Bot[],
  others: readonly string[] = [],
): (Bot | string)[] {
  if (bots.length >= (isForOne(game) ? 1 : 2)) return [...bots];
  const given = bots.map((wanted) =>
    (typeof wanted === 'string' ? wanted : wanted.bot).toLowerCase(),
  );
  const builtins = game.builtinBots.map((bot) => BUILTIN_PREFIX + bot.name);
  const field = [...bots, ...others, ...builtins.filter((bot) => !given.includes(bot))];
  if (builtins.length === 0) {
    if (field.length >= (isForOne(game) ? 1 : 2)) return field;
    const least = isForOne(game) ? 'a bot' : 'two bots or more';
    throw new InputError(`${game.rules.name} has no built-in bots, so name ${least}`);
  }
  // A user's game may have only this one, which then takes every empty seat.
  const empty = Math.max(0, game.rules.seats.min - field.length);
  return [...field, ...Array.from({ length: empty }, () => `${BUILTIN_PREFIX}random`)];
}

/** Bots by name and version, and their content by hash. */
export class BotRegistry {
  constructor(
    private readonly store: Store,
    private readonly quotas: Quotas,
    private readonly urlHosts = AllowedHosts.ALL,
    private readonly member?: Member,
  ) {}

  async upload(game: GameFacts, upload: BotUpload): Promise<BotVersion> {
    const { name, hash, manifest, bytes } = await packUpload(game, upload, this.quotas);
    return this.add(game, { ...upload, name, hash, manifest, content: inMemory(bytes) });
  }

  async add({ rules: { name: game } }: GameFacts, bot: NewVersion): Promise<BotVersion> {
    const { hash, manifest, url, updateBotOf, origin } = bot;
    if (url !== undefined)
      await aboutBot(bot.name, () => this.urlHosts.refuseEarly(parseBotUrl(url)));
    return this.store.transaction(async (store) => {
      const uploader = { member: this.member?.name, updateBotOf };
      const name = await claimName(store, { game, name: bot.name }, uploader);
      if (this.member)
        return store.bots.addOrigin(await this.member.addVersion(store, game, name, bot), origin);
      await store.packages.add(hash, bot.content);
      const version = await store.bots.addVersion(game, name, hash, manifest);
      // Only now, since the insertion has waited for any member who was taking the name.
      await refuseMembersName(store, game, name, updateBotOf);
      return store.bots.addOrigin(version, origin);
    });
  }

  list(query: BotQuery): Promise<Page<BotVersion>> {
    return this.store.bots.list(query);
  }

  async find({ rules: { name: game } }: GameFacts, text: string): Promise<BotVersion> {
    const { name, version } = parseBotReference(text);
    const found = await this.store.bots.find(game, { name, version });
    if (found) return found;
    const latest = await this.store.bots.find(game, { name, version: 'latest' });
    throw new InputError(
      latest
        ? `there is no ${text}: the latest version of "${name}" is ${latest.version}`
        : `no ${game} bot is registered as "${name}"`,
      'not-found',
    );
  }

  async openPackage(hash: string): Promise<PackageBytes> {
    const content = await this.store.packages.open(hash);
    if (!content) throw new InputError(`no bot has the hash ${hash}`, 'not-found');
    return content;
  }

  async readPackage(hash: string, range?: ByteRange): Promise<Uint8Array> {
    const content = await this.openPackage(hash);
    const { start, end } = partOf(content, range);
    return content.read(start, end);
  }

  /** Pins each bot to its content, and gives each a name of its own. Bots that are `ranked` against others' all have one pace. */
  async resolveEntrants(
    game: GameFacts,
    bots: readonly Wanted[],
    ranked = false,
  ): Promise<Entrant[]> {
    const resolved = [];
    for (const wanted of bots) {
      const {
        bot,
        name,
        parameters = {},
        pace: asked,
      } = typeof wanted === 'string' ? { bot: wanted } : wanted;
      const entrant = await this.resolve(game, bot);
      if (ranked) await this.refuseMemory(game, entrant);
      const cores = ranked ? undefined : await this.threadsOf(game, entrant);
      const pace = resolvePace({ cores, ...asked });
      if (pace && ranked)
        throw new InputError(
          `"${name ?? entrant.name}" cannot have a tc, nodes, depth or cores of its own, as it is judged or on a ladder`,
        );
      if (pace) entrant.pace = pace;
      if (Object.keys(parameters).length > 0) {
        const declared = await this.parametersOf(game, entrant);
        await aboutBot(entrant.name, () => checkOverrides(declared, parameters));
        entrant.parameters = parameters;
      }
      resolved.push({
        entrant,
        names: name === undefined ? ([entrant.name, entrant.bot] as const) : ([name] as const),
      });
    }
    const names = tellApart(resolved.map((each) => each.names));
    return resolved.map(({ entrant }, index) => ({
      ...entrant,
      name: names[index] ?? entrant.name,
    }));
  }

  /** Those that it declares. Setting or tuning them would tell a member those of another's bot. */
  async parametersOf(game: GameFacts, { bot }: Entrant): Promise<Parameter[]> {
    if (bot.startsWith(BUILTIN_PREFIX)) return [];
    const version = await this.find(game, bot);
    if (await this.isOthers(version))
      throw new InputError(
        `${bot} is not your bot, so you cannot set or tune its parameters`,
        'forbidden',
      );
    return version.manifest.parameters ?? [];
  }

  /** Each deal is played from every seat, and a service can remember the hand that its opponent then holds. */
  private async refuseMemory(game: GameFacts, entrant: Entrant): Promise<void> {
    if (entrant.runner !== 'url' || !hasSecrets(game) || isForOne(game)) return;
    if ((await loadOwners(this.store, game.rules.name, [entrant])).size === 0) return;
    throw new InputError(
      `"${entrant.name}" is behind a URL, where it could remember the deals of ${game.rules.name}. To be judged or on a ladder, a member's bot must be uploaded`,
    );
  }

  /** An engine has a core for each of its threads, unless it is someone else's, who could so take more than their share. */
  private async threadsOf(game: GameFacts, { bot }: Entrant): Promise<number | undefined> {
    if (bot.startsWith(BUILTIN_PREFIX) || !takesEngines(game)) return undefined;
    const version = await this.find(game, bot);
    const threads = threadsIn(version.manifest.options);
    if (threads === undefined) return undefined;
    const owners = await this.store.accounts.ownersOf([version.name]);
    const isOwn = this.member
      ? !(await this.isOthers(version))
      : !owners.some((owned) => owned.game === version.game);
    return isOwn ? threads : undefined;
  }

  private async isOthers({ game, name, hash }: BotVersion): Promise<boolean> {
    if (!this.member) return false;
    const uploads = await this.store.accounts.uploadsOf(this.member.name);
    return !uploads.some((own) => own.game === game && own.name === name && own.hash === hash);
  }

  private async resolve(game: GameFacts, text: string): Promise<Entrant> {
    if (text.startsWith(BUILTIN_PREFIX)) {
      // Stored like any bot, so that its matches verify after a release has changed it.
      const { name, hash, bytes, manifest } = requireBuiltin(game, text);
      await this.store.packages.add(hash, inMemory(bytes));
      const { protocol } = speakerOf(game, name, manifest);
      return {
        name,
        bot: BUILTIN_PREFIX + name,
        hash,
        runner: manifest.runner,
        ...(protocol && { protocol }),
      };
    }
    const version = await this.find(game, text);
    const { runner, language } = version.manifest;
    if (runner === 'url') {
      // The list may have changed since the bot was registered.
      const url = urlIn(unpackBot(await this.readPackage(version.hash)));
      await aboutBot(version.name, () =>
        this.urlHosts.refuseEarly(url).catch(async (refusal: unknown) => {
          if (!(await this.isOthers(version))) throw refusal;
          throw new InputError('its host is not in LUDUS_URL_HOSTS');
        }),
      );
    }
    return {
      ...speakerOf(game, version.name, version.manifest),
      bot: makeBotReference(version),
      hash: version.hash,
      runner,
      ...(runner !== 'isolate' && runner !== 'url' && { language }),
      ...(version.manifest.seats && { seats: version.manifest.seats }),
      ...(version.origin && { origin: version.origin }),
    };
  }
}
