import {
  BUILTIN_PREFIX,
  BotName,
  InputError,
  checkOverrides,
  makeBotReference,
  parseBotReference,
  parseInput,
  tellApart,
  type BotQuery,
  type BotUpload,
  type BotVersion,
  type Entrant,
  type EvaluationRequest,
  type Page,
  type Parameter,
  type Quotas,
} from '@ludus/contracts';
import type { BundledGame } from '@ludus/games';
import {
  AllowedHosts,
  namesOfUrl,
  packUrl,
  parseBotUrl,
  unpackBot,
  urlIn,
  aboutBot,
  nameOfBot,
  packBot,
  packBuiltin,
  type PackedBot,
} from '@ludus/runners';
import type { Store } from '@ludus/store';
import { refuseMembersName } from './accounts/consent.ts';
import type { Member } from './accounts/member.ts';
import { requireGame } from './games.ts';

type Wanted = EvaluationRequest['bots'][number];

export function requireBuiltin(game: BundledGame, reference: string): PackedBot & { name: string } {
  const name = reference.slice(BUILTIN_PREFIX.length).toLowerCase();
  const builtin = game.builtinBots.find((bot) => bot.name === name);
  if (builtin) return { ...packBuiltin(game, builtin), name };
  const names = game.builtinBots.map((bot) => BUILTIN_PREFIX + bot.name).join(', ');
  throw new InputError(`${game.rules.name} has no ${reference} (it has: ${names})`, 'not-found');
}

export function checkBotName(name: string | undefined): string {
  if (name === undefined) throw new InputError('a bot of several files needs a "name"');
  if (name.startsWith(BUILTIN_PREFIX))
    throw new InputError(`a bot's name cannot start with "${BUILTIN_PREFIX}"`);
  return parseInput(BotName, name, "a bot's name");
}

/** The given bots, joined by the built-in ones if there are too few to play each other. */
export function withBuiltins(game: BundledGame, bots: readonly Wanted[]): Wanted[] {
  if (bots.length >= 2) return [...bots];
  const given = bots.map((wanted) =>
    (typeof wanted === 'string' ? wanted : wanted.bot).toLowerCase(),
  );
  const builtins = game.builtinBots.map((bot) => BUILTIN_PREFIX + bot.name);
  return [...bots, ...builtins.filter((bot) => !given.includes(bot))];
}

/** Bots by name and version, and their content by hash. */
export class BotRegistry {
  constructor(
    private readonly store: Store,
    private readonly quotas: Quotas,
    private readonly urlHosts = AllowedHosts.ALL,
    private readonly member?: Member,
  ) {}

  async upload(upload: BotUpload): Promise<BotVersion> {
    const { game: gameName, files, settings, url: text, updateBotOf } = upload;
    const game = requireGame(gameName);
    const url = text === undefined ? undefined : parseBotUrl(text);
    const name = checkBotName(
      url ? (settings.name ?? namesOfUrl(url)[0]) : await nameOfBot(files, settings),
    );
    const { hash, bytes, manifest } = await aboutBot(name, async () => {
      if (!url) return packBot(game, files, settings, this.quotas);
      const packed = packUrl(game, url, settings);
      await this.urlHosts.refuseEarly(url);
      return packed;
    });
    const { member } = this;
    if (member) {
      return this.store.transaction((store) =>
        member.addVersion(store, game.rules.name, name, { hash, bytes, manifest }),
      );
    }
    return this.store.transaction(async (store) => {
      await store.bots.addPackage(hash, bytes);
      const version = await store.bots.addVersion(game.rules.name, name, hash, manifest);
      // Only now, since the insertion has waited for any member who was taking the name.
      await refuseMembersName(store, game.rules.name, name, updateBotOf);
      return version;
    });
  }

  list(query: BotQuery): Promise<Page<BotVersion>> {
    return this.store.bots.list(query);
  }

  async find({ rules: { name: game } }: BundledGame, text: string): Promise<BotVersion> {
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

  async readPackage(hash: string): Promise<Uint8Array> {
    const bytes = await this.store.bots.readPackage(hash);
    if (!bytes) throw new InputError(`no bot has the hash ${hash}`, 'not-found');
    return bytes;
  }

  /** Pins each bot to its content, and gives each a name of its own. */
  async resolveEntrants(game: BundledGame, bots: readonly Wanted[]): Promise<Entrant[]> {
    const resolved = [];
    for (const wanted of bots) {
      const { bot, name, parameters = {} } = typeof wanted === 'string' ? { bot: wanted } : wanted;
      const entrant = await this.resolve(game, bot);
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
  async parametersOf(game: BundledGame, { bot }: Entrant): Promise<Parameter[]> {
    if (bot.startsWith(BUILTIN_PREFIX)) return [];
    const version = await this.find(game, bot);
    if (await this.isOthers(version))
      throw new InputError(
        `${bot} is not your bot, so you cannot set or tune its parameters`,
        'forbidden',
      );
    return version.manifest.parameters ?? [];
  }

  private async isOthers({ game, name, hash }: BotVersion): Promise<boolean> {
    if (!this.member) return false;
    const uploads = await this.store.accounts.uploadsOf(this.member.name);
    return !uploads.some((own) => own.game === game && own.name === name && own.hash === hash);
  }

  private async resolve(game: BundledGame, text: string): Promise<Entrant> {
    if (text.startsWith(BUILTIN_PREFIX)) {
      // Stored like any bot, so that its matches verify after a release has changed it.
      const { name, hash, bytes, manifest } = requireBuiltin(game, text);
      await this.store.bots.addPackage(hash, bytes);
      return { name, bot: BUILTIN_PREFIX + name, hash, runner: manifest.runner };
    }
    const version = await this.find(game, text);
    const { runner, language, parameters, protocol } = version.manifest;
    const extended = runner === 'isolate' && (parameters ?? protocol !== game.protocols[0].name);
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
      name: version.name,
      bot: makeBotReference(version),
      hash: version.hash,
      runner,
      ...(runner !== 'isolate' && runner !== 'url' && { language }),
      ...(version.manifest.seats && { seats: version.manifest.seats }),
      ...(extended && { extended: true }),
    };
  }
}
