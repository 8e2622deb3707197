// Against a version that was found wanting, merely undoing the edit would pass for progress.

import {
  BUILTIN_PREFIX,
  InputError,
  allPages,
  makeBotReference,
  parseBotReference,
  type BotVersion,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { Store } from '@ludus/store';
import { isDeepStrictEqual } from 'node:util';
import type { BotRegistry } from '../../bots/registry.ts';
import { verdictIn } from './evidence.ts';

/** The comparison in which the bot's owner found this content not stronger than an earlier version's. */
async function findRejection(
  store: Store,
  version: BotVersion,
  earlier: readonly BotVersion[],
): Promise<string | undefined> {
  const owner = await store.accounts.ownerOf(version);
  for (const id of await store.entries.comparisonsOf(version, owner)) {
    const { spec, state = null } = (await store.evaluations.find('id', id)) ?? {};
    if (spec?.kind !== 'compare') continue;
    const [candidate, baseline] = spec.entrants;
    // With other values for its parameters, at odds, or against itself, it was not this version that lost.
    if (candidate?.parameters || baseline?.parameters || baseline?.hash === version.hash) continue;
    if (!isDeepStrictEqual(candidate?.pace, baseline?.pace)) continue;
    const wasEarlier = earlier.some(({ hash }) => hash === baseline?.hash);
    if (wasEarlier && verdictIn(state) === 'not-stronger') return id;
  }
  return undefined;
}

/** Newest first. */
async function versionsBefore(store: Store, version: BotVersion): Promise<BotVersion[]> {
  const all = [];
  for await (const page of allPages((query) => store.bots.versions(version, query)))
    all.push(...page);
  return all.filter((other) => other.version < version.version);
}

/** The newest earlier version that has not been rejected, and those that were passed over for it. */
export async function chooseBaseline(
  store: Store,
  registry: BotRegistry,
  game: GameFacts,
  reference: string,
) {
  const candidate = reference.startsWith(BUILTIN_PREFIX)
    ? undefined
    : await registry.find(game, reference);
  const earlier = candidate ? await versionsBefore(store, candidate) : [];
  const same = earlier.findLast(({ hash }) => hash === candidate?.hash);
  if (candidate && same) {
    throw new InputError(
      `${makeBotReference(candidate)} has the same content as ${makeBotReference(same)}, so it is no edit to be tested; name a baseline`,
    );
  }
  const rejected = [];
  for (const [index, version] of earlier.entries()) {
    const evaluation = await findRejection(store, version, earlier.slice(index + 1));
    const bot = makeBotReference(version);
    if (evaluation === undefined) return { baseline: { bot, name: bot }, rejected };
    rejected.push({ version: version.version, evaluation });
  }
  const { name } = parseBotReference(reference);
  throw new InputError(`"${name}" has no earlier version to be compared with; name a baseline`);
}
