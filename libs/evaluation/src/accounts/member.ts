import {
  InputError,
  enforceQuota,
  type BotVersion,
  type EvaluationSpec,
  type PackageBytes,
  type QuotaUse,
  type Quotas,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';

const megabytesOf = (bots: readonly { bytes: number }[]) =>
  bots.reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20;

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

  /** Refuses unless there is room for one more running evaluation, with so many unplayed matches. */
  async makeRoom(
    store: Store,
    spec: EvaluationSpec,
    unplayed: number,
    key?: string,
  ): Promise<void> {
    await store.accounts.lock(this.name);
    // A repeated request starts nothing.
    if (key !== undefined && (await store.evaluations.find('idempotencyKey', key))) return;
    const { memoryMb, scratchMb = 0 } = spec.conditions.limits;
    enforceQuota(this.quotas, 'memberMemoryMb', memoryMb + scratchMb);
    const { running, matches } = await store.accounts.evaluationsOf(this.name);
    const closing = spec.kind === 'tune' ? spec.closing.maxMatches : 0;
    enforceQuota(this.quotas, 'memberMatches', matches + unplayed + closing);
    enforceQuota(this.quotas, 'memberRunning', running + 1);
  }

  async describe(store: Store) {
    const bots = await store.accounts.botsOf(this.name);
    const { running, matches } = await store.accounts.evaluationsOf(this.name);
    const quotas: QuotaUse = {
      bots: { used: bots.length, limit: this.quotas.memberBots },
      storedMb: { used: megabytesOf(bots), limit: this.quotas.memberMb },
      matches: { used: matches, limit: this.quotas.memberMatches },
      running: { used: running, limit: this.quotas.memberRunning },
    };
    return { bots: bots.map(({ game, name }) => ({ game, name })), quotas };
  }
}
