import {
  makeBotReference,
  type BotDeletion,
  type BotQuery,
  type BotRecord,
  type BotVersion,
  type Build,
  type CheckedVersion,
  type ErasedPackages,
  type FaultRecord,
  type GameVersion,
  type LatestQuery,
  type Manifest,
  type OpponentRecord,
  type Page,
  type PageQuery,
  type PlayedIn,
  type PlayedInQuery,
  type RecordQuery,
} from '@ludus/contracts';
import type { Context, NewVersion } from '@ludus/evaluations';
import { factsOf, type GameFacts } from '@ludus/games';
import { filesOf, packBuiltin } from '@ludus/programs';
import { SHOWN, builder, listOf, showPage, type Rules } from './answers/builder.ts';
import { FAULT } from './answers/faults.ts';
import { showOrigin, showParameters } from './answers/specs.ts';
import { RESULTS, showTestProgress } from './answers/summaries.ts';
import { forbidden, type Caller } from './caller.ts';
import type { VersionKey, Visibility } from './visibility.ts';

const setting = (text: string, seesBot: boolean) => (seesBot ? text : undefined);

/** Others learn only what a bot needs of a worker and of a table. */
const showManifest = builder<Manifest, boolean>({
  language: SHOWN,
  protocol: SHOWN,
  dialect: SHOWN,
  runner: SHOWN,
  seats: SHOWN,
  files: (files, seesBot) => (seesBot ? files : []),
  build: setting,
  flags: (flags, seesBot) => (seesBot ? flags : undefined),
  run: setting,
  alias: setting,
  page: setting,
  clock: SHOWN,
  options: (options, seesBot) => (seesBot ? options : undefined),
  parameters: (parameters, seesBot) => (seesBot ? showParameters(parameters, seesBot) : undefined),
});

const VERSION: Rules<BotVersion, Visibility> = {
  game: SHOWN,
  name: SHOWN,
  version: SHOWN,
  hash: SHOWN,
  createdAt: SHOWN,
  deleted: SHOWN,
  manifest: (manifest, visibility, version) =>
    showManifest(manifest, visibility.seesVersion(version)),
  origin: (origin, visibility, version) =>
    visibility.seesVersion(version) ? showOrigin(origin, visibility) : undefined,
  owner: (owner, { isAdmin }) => (isAdmin ? owner : undefined),
};

const showVersion = builder<BotVersion, Visibility>(VERSION);

const showCheckedVersion = builder<CheckedVersion, Visibility>({ ...VERSION, build: SHOWN });

/** Only the bot's owner and admins may ask for it. */
const showBuild = builder<Build>({ state: SHOWN, output: SHOWN, checkedAt: SHOWN });

const ENTRY = { evaluation: SHOWN, bot: SHOWN, version: SHOWN } as const;

const showOpponent = builder<OpponentRecord>({
  ...RESULTS,
  name: SHOWN,
  parts: listOf(
    builder<OpponentRecord['parts'][number]>({
      ...ENTRY,
      ...RESULTS,
      opponent: SHOWN,
      opponentVersion: SHOWN,
    }),
  ),
});

/** A record spans a bot's versions, of which an admin may have added some. */
interface RecordView extends Omit<VersionKey, 'hash'> {
  readonly visibility: Visibility;
}

const showFirstOfKind = builder<NonNullable<FaultRecord['first']>, boolean>({
  ...FAULT,
  match: SHOWN,
  version: SHOWN,
  hash: SHOWN,
});

const showFaultRecord = builder<FaultRecord, RecordView>({
  kind: SHOWN,
  count: SHOWN,
  parts: listOf(builder<FaultRecord['parts'][number]>({ ...ENTRY, count: SHOWN })),
  first: (first, { visibility, game, name }) =>
    showFirstOfKind(first, visibility.seesVersion({ game, name, hash: first.hash })),
});

const showBotRecord = builder<BotRecord, RecordView>({
  matches: SHOWN,
  opponents: listOf(showOpponent),
  faults: listOf(showFaultRecord),
  gaveUp: SHOWN,
  strayMatches: SHOWN,
});

const showPlayedIn = builder<PlayedIn>({
  id: SHOWN,
  kind: SHOWN,
  status: SHOWN,
  createdAt: SHOWN,
  ladder: SHOWN,
  test: showTestProgress,
  entries: listOf(builder<PlayedIn['entries'][number]>({ ...RESULTS, bot: SHOWN, version: SHOWN })),
});

const showBotDeletion = builder<BotDeletion>({
  versions: SHOWN,
  matches: SHOWN,
  anonymousName: SHOWN,
  waitingFor: listOf(
    builder<BotDeletion['waitingFor'][number]>({ id: SHOWN, kind: SHOWN, status: SHOWN }),
  ),
  changedEvaluations: SHOWN,
  deletedEvaluations: SHOWN,
});

/** Kept, since a hash takes packing the bot. */
const builtinHashes = new WeakMap<GameFacts['rules'], string[]>();

function hasBuiltin(game: GameFacts, hash: string): boolean {
  const hashes =
    builtinHashes.get(game.rules) ?? game.builtinBots.map((bot) => packBuiltin(game, bot).hash);
  builtinHashes.set(game.rules, hashes);
  return hashes.includes(hash);
}

async function isBuiltin({ games, kinds }: Context, hash: string): Promise<boolean> {
  if (kinds.games.bundled.some((game) => hasBuiltin(game, hash))) return true;
  return (await games.list()).some((game) => hasBuiltin(factsOf(game.outline, game.hash), hash));
}

export function botMethods(caller: Caller) {
  const { stored, context } = caller;
  const { store, games, bots: registry } = context;

  /** Only an admin's answer has them, so no one else's costs the query. */
  async function withOwners<Version extends BotVersion>(
    page: Page<Version>,
  ): Promise<Page<Version>> {
    if (!caller.isAdmin || page.items.length === 0) return page;
    const rows = await store.accounts.ownersOf(page.items.map(({ name }) => name));
    const owners = new Map(rows.map(({ game, name, owner }) => [`${game} ${name}`, owner]));
    const ownerOf = ({ game, name }: Version) => owners.get(`${game} ${name}`) ?? undefined;
    return { ...page, items: page.items.map((each) => ({ ...each, owner: ownerOf(each) })) };
  }

  const showChecked = async (page: Page<CheckedVersion>) =>
    showPage(await withOwners(page), showCheckedVersion, await caller.visibility());

  async function findLatest(game: string, name: string): Promise<BotVersion> {
    const { items } = await stored.bots.versions(game, name, { limit: 1 });
    return items[0] ?? stored.findBot(game, makeBotReference({ name, version: 'latest' }));
  }

  async function findOwn(game: string, reference: string): Promise<BotVersion> {
    const version = await stored.findBot(game, reference);
    if ((await caller.visibility()).seesVersion(version)) return version;
    throw forbidden(`${version.name}@${version.version} is not your bot`);
  }

  return {
    ...caller.allow(['reader'], {
      list: async (query: BotQuery) =>
        showPage(
          await withOwners(await stored.listBots(query)),
          showVersion,
          await caller.visibility(),
        ),
      find: async (game: string, reference: string) =>
        showVersion(await stored.findBot(game, reference), await caller.visibility()),
      latest: async (query: LatestQuery) => showChecked(await stored.bots.latest(query)),
      versions: async (game: string, name: string, query: PageQuery) =>
        showChecked(await stored.bots.versions(game, name, query)),
      playedIn: async (game: string, name: string, query: PlayedInQuery) =>
        showPage(
          await stored.bots.playedIn(game, name, query),
          showPlayedIn,
          await caller.visibility(),
        ),
      async record(game: string, name: string, query: RecordQuery) {
        const record = await stored.bots.record(game, name, query);
        const latest = await findLatest(game, name);
        const visibility = await caller.visibility();
        return showBotRecord(record, { visibility, game: latest.game, name });
      },
    }),
    ...caller.allow(['member'], {
      /** `pack` may work in another process, so it gets a bundled game's name, or a user's game's outline. */
      async upload(reference: string, pack: (game: string | GameVersion) => Promise<NewVersion>) {
        const game = await games.named(reference);
        const { name } = game.rules;
        const bot = await pack(game.hash ? await games.find(`${name}@${game.hash}`) : name);
        return showVersion(await registry.add(game, bot), await caller.visibility());
      },
      async openSource(game: string, reference: string) {
        const { name, version, hash } = await findOwn(game, reference);
        return { name, version, files: filesOf(await registry.openPackage(hash)) };
      },
      async build(game: string, bot: string) {
        const reference = makeBotReference(await findOwn(game, bot));
        return showBuild(await stored.bots.build(game, reference), await caller.visibility());
      },
      async check(game: string, bot: string) {
        const reference = makeBotReference(await findOwn(game, bot));
        return showBuild(await stored.bots.check(game, reference), await caller.visibility());
      },
      async delete(game: string, name: string) {
        await caller.requireBot(await findLatest(game, name));
        return showBotDeletion(await stored.bots.delete(game, name), await caller.visibility());
      },
    }),
    ...caller.allow(['member', 'worker'], {
      /**
       * Hashes are public, so knowing one proves nothing. A member gets what they have uploaded themselves,
       * and what belongs to no one: games, their built-in bots, and the parts that they share.
       */
      async openPackage(hash: string) {
        const content = await registry.openPackage(hash);
        if (caller.isIn(['worker']) || (await caller.hasUploaded(hash))) return content;
        if (await games.shares(hash)) return content;
        if (await store.cases.find(hash)) {
          if (context.member && (await store.cases.find(hash, context.member.name))) return content;
          throw forbidden(
            "these are someone else's cases or openings, which only the server's workers may fetch",
          );
        }
        if ((await games.has(hash)) || (await isBuiltin(context, hash))) return content;
        throw forbidden(
          "this is the source of someone else's bot, which only the server's workers may play",
        );
      },
      findErased: async ({ hashes }: ErasedPackages) => ({
        hashes: await stored.bots.erasedAmong(hashes),
      }),
    }),
  };
}
