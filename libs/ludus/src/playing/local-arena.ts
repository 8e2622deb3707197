import { InputError, ServiceError, type Conditions, type Entrant } from '@ludus/contracts';
import type { Replay } from '@ludus/match';
import { AllowedHosts, aboutBot, type PackedBot } from '@ludus/programs';
import { Arena, membersOf } from '@ludus/runners';
import pLimit from 'p-limit';
import { isLocal, nameOf, type GivenBot } from '../bots/given.ts';
import { isStrangersGame } from '../games/games.ts';
import type { Machine } from '../requests.ts';
import type { Workspace } from '../ludus.ts';

export type Seated = Pick<Entrant, 'name' | 'hash' | 'parameters'>;

export interface ArenaChoice extends Pick<Machine, 'sandbox'> {
  /** A judging runs strangers' code for marks, so every limit and wall must hold. */
  readonly strict?: boolean;
}

/** Sandboxes on this machine, for bots that are given to it or that it can fetch. */
export class LocalArena extends Arena {
  private readonly given: Map<string, Uint8Array>;
  risk: string | undefined;

  constructor(
    private readonly workspace: Workspace,
    { sandbox: choice, strict }: ArenaChoice,
  ) {
    const { sandbox } = workspace.settings;
    const given = new Map<string, Uint8Array>();
    const urls = { ...sandbox.urls, hosts: AllowedHosts.ALL };
    super({
      sandbox: { ...sandbox, choice: choice ?? sandbox.choice, strict, urls },
      games: workspace.games,
      onNotice: workspace.notice,
      readPackage: async (hash) =>
        given.get(hash) ??
        workspace.givenGames.get(hash)?.bytes ??
        this.admitStored().then(async () => (await workspace.api()).readPackage(hash)),
    });
    this.given = given;
  }

  override async play(...order: Parameters<Arena['play']>) {
    await this.refuseUnconfined(order[0].conditions);
    return super.play(...order);
  }

  override async conform(conditions: Conditions) {
    await this.refuseUnconfined(conditions);
    return super.conform(conditions);
  }

  /** Called once the input has been accepted, so that a refusal stays the only message. */
  warnOfRisk(): void {
    if (this.risk) this.workspace.warn(this.risk);
    this.risk = undefined;
  }

  /** Starts the bot once, and refuses one that lacks its entry point. Returns its build's output. */
  async checkBot(
    conditions: Conditions,
    bot: GivenBot,
    content: PackedBot,
    signal?: AbortSignal,
  ): Promise<string> {
    if (!isLocal(bot)) await this.admitStored();
    this.given.set(content.hash, content.bytes);
    return aboutBot(nameOf(bot), () => this.check(conditions, content.hash, signal));
  }

  /** Before anything is stored, so that a broken file does not become a bot's latest version. Their evaluation finds them checked. */
  async checkLocalBots(
    conditions: Conditions,
    bots: readonly GivenBot[],
    atOnce: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const limit = pLimit(atOnce);
    const checks = [...new Set(bots.filter(isLocal))].map((bot) =>
      limit(() => this.checkBot(conditions, bot, bot.packed, signal)),
    );
    // Awaited in order, so that the same bot is named each time.
    void Promise.allSettled(checks);
    for (const check of checks) await check;
  }

  /** Plays the first match of an evaluation's seed, or that of a match's own `[seed]`, and stores nothing. */
  async playOne(conditions: Conditions, seed: number | [number], bySeat: readonly Seated[]) {
    const [played] = await this.play({ conditions, ...membersOf(bySeat), seed, first: 0, end: 1 });
    if (!played) throw new ServiceError('the sandbox returned no match');
    const { result } = played;
    const seats = result.seats.map((each, seat) => ({ bot: bySeat[seat]?.name ?? '', ...each }));
    return {
      match: { seed: result.seed, seats },
      replay: JSON.parse(played.replay) as Replay,
      actionHash: result.actionHash,
    };
  }

  /** Throws if what is stored may not run here. A server's bots and games may be anybody's. */
  private async admitStored(): Promise<void> {
    if (this.workspace.server) await this.admitIsolates(true);
  }

  /** A stranger's game may play here only if isolate hosts are inside bubblewrap. */
  private async refuseUnconfined(conditions: Conditions): Promise<void> {
    const why = isStrangersGame(this.workspace, conditions)
      ? await this.whyUnconfined()
      : undefined;
    if (why === undefined) return;
    throw new InputError(
      `the code of ${conditions.game} comes from the server, and here it would run outside a sandbox (${why}). Give the path of your own copy of that version, as GAME or with --game`,
    );
  }
}

export async function withArena<Value>(
  workspace: Workspace,
  choice: ArenaChoice,
  work: (arena: LocalArena) => Promise<Value>,
): Promise<Value> {
  const arena = new LocalArena(workspace, choice);
  try {
    arena.risk = await arena.admitIsolates(choice.strict ?? false);
    return await work(arena);
  } finally {
    await arena.close();
  }
}
