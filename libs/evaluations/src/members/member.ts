import type { OptionValues } from '@ludus/match';
import {
  InputError,
  enforceQuota,
  quotaError,
  slotSecondsUsed,
  type BotVersion,
  type EvaluationSpec,
  type PackageBytes,
  type QuotaUse,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { Store } from '@ludus/store';
import { enforceCaps, enforceOptionCaps, type Footprint } from './caps.ts';
import { refusePractice } from './practice.ts';

/** A set of cases is uploaded just before the evaluation that is to use it. */
const UNUSED_CASES_MS = 60_000;

const megabytesOf = (bots: readonly { bytes: number }[]) =>
  bots.reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20;

async function loadSlotSeconds(store: Store, quotas: Quotas, owner: string): Promise<number> {
  const [use] = await store.slotTime.of([owner]);
  return use ? slotSecondsUsed(use, quotas) : 0;
}

export async function enforceSlotTime(store: Store, quotas: Quotas, owner: string): Promise<void> {
  if ((await loadSlotSeconds(store, quotas, owner)) >= quotas.memberSlotSeconds)
    throw quotaError(quotas, 'memberSlotSeconds');
}

/** One member, on whose account bots and evaluations are stored. Each method is given its transaction. */
export class Member {
  constructor(
    readonly name: string,
    private readonly quotas: Quotas,
  ) {}

  /** No header holds a line break, so this is neither an admin's key nor another member's. */
  ownKey(idempotencyKey: string): string {
    return `${this.name}\n${idempotencyKey}`;
  }

  async addVersion(
    store: Store,
    game: string,
    name: string,
    bot: Pick<BotVersion, 'hash' | 'manifest'> & { content: PackageBytes },
  ): Promise<BotVersion> {
    await store.accounts.lock(this.name);
    const before = await store.accounts.botsOf(this.name);
    const isNew = !before.some((own) => own.game === game && own.name === name);
    const latest = await store.bots.find(game, { name, version: 'latest' });
    const taken = new InputError(
      `the name "${name}" belongs to someone else's ${game} bot; give yours another`,
      'forbidden',
    );
    if (latest && isNew) throw taken;
    if (latest?.hash === bot.hash) return latest;
    if (isNew) enforceQuota(this.quotas, 'memberBots', before.length + 1);
    enforceQuota(this.quotas, 'memberMb', megabytesOf([...before, { bytes: bot.content.size }]));

    await store.packages.add(bot.hash, bot.content);
    const version = await store.bots.addVersion(game, name, bot.hash, bot.manifest, this.name);
    // Someone else may have taken the name since it was looked up.
    if (isNew) {
      const uploads = await store.accounts.uploadsOf(this.name);
      const isOwn = uploads.some((own) => own.game === game && own.name === name);
      if (version.version > 1 || !isOwn) throw taken;
    }
    return version;
  }

  /** Sets that none of the member's evaluations has any more make way. Each counts as a megabyte at least. */
  async makeRoomForCases(store: Store, hash: string, bytes: number): Promise<void> {
    await store.accounts.lock(this.name);
    const kept = [bytes];
    for (const set of await store.cases.ownedBy(this.name)) {
      if (set.hash === hash) return;
      const isOld = set.uploadedAt < Date.now() - UNUSED_CASES_MS;
      if (!(isOld && (await store.cases.release(set.hash, this.name)))) kept.push(set.size);
    }
    const megabytes = kept.reduce((sum, size) => sum + Math.max(1, size / 2 ** 20), 0);
    enforceQuota(this.quotas, 'memberCasesMb', megabytes);
  }

  /** Refuses unless there is room for one more running evaluation or build, with so many unplayed matches. */
  async makeRoom(
    store: Store,
    {
      game,
      spec,
      footprint,
      unplayed,
    }: { game: GameFacts; spec: EvaluationSpec; footprint: Footprint; unplayed: number },
    key?: string,
  ): Promise<void> {
    await store.accounts.lock(this.name);
    // A repeated request starts nothing.
    if (key !== undefined && (await store.evaluations.find('idempotencyKey', key))) return;
    await refusePractice(store, this.name, spec);
    enforceCaps(this.quotas, game, spec, footprint);
    // Standings grow with the square of the bots, and a coordinator holds them whole for each reader.
    enforceQuota(this.quotas, 'memberEntrants', spec.entrants.length);
    const { running, matches, stored } = await store.accounts.evaluationsOf(this.name);
    enforceQuota(this.quotas, 'memberEvaluations', stored + 1);
    enforceQuota(this.quotas, 'memberMatches', matches + unplayed + (footprint.laterMatches ?? 0));
    enforceQuota(this.quotas, 'memberRunning', running + 1);
    await enforceSlotTime(store, this.quotas, this.name);
  }

  /** For options that only some of an evaluation's matches have. */
  checkOptions(game: GameFacts, options: OptionValues): void {
    enforceOptionCaps(this.quotas, game, options);
  }

  async describe(store: Store) {
    const bots = await store.accounts.botsOf(this.name);
    const { running, matches } = await store.accounts.evaluationsOf(this.name);
    const quotas: QuotaUse = {
      bots: { used: bots.length, limit: this.quotas.memberBots },
      storedMb: { used: megabytesOf(bots), limit: this.quotas.memberMb },
      matches: { used: matches, limit: this.quotas.memberMatches },
      running: { used: running, limit: this.quotas.memberRunning },
      slotSeconds: {
        used: await loadSlotSeconds(store, this.quotas, this.name),
        limit: this.quotas.memberSlotSeconds,
      },
    };
    return { bots: bots.map(({ game, name }) => ({ game, name })), quotas };
  }
}
