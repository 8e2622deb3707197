import {
  InputError,
  ServiceError,
  type Conditions,
  type Entrant,
  type EvaluationSpec,
} from '@ludus/contracts';
import type { Replay } from '@ludus/match';
import { AllowedHosts, type PackedBot } from '@ludus/programs';
import { Arena, lineupOf, type Debugging } from '@ludus/runners';
import type { Ludus } from '../ludus.ts';

export type Seated = Pick<Entrant, 'name' | 'hash' | 'parameters' | 'pace'>;

/** Sandboxes on this machine, for bots that are given to it or that it can fetch. */
export class LocalArena extends Arena {
  private readonly given: Map<string, Uint8Array>;
  risk: string | undefined;

  constructor(
    private readonly ludus: Ludus,
    readonly strict: boolean,
  ) {
    const { sandbox } = ludus.settings;
    const given = new Map<string, Uint8Array>();
    const urls = { ...sandbox.urls, hosts: AllowedHosts.ALL };
    super({
      sandbox: { ...sandbox, strict, urls },
      games: ludus.games,
      onNotice: ludus.notice,
      readPackage: async (hash, range) =>
        given.get(hash)?.subarray(range?.start, range?.end) ??
        ludus.givenGames.get(hash)?.bytes ??
        [...ludus.givenGames.values()].find(({ parts }) => parts.has(hash))?.parts.get(hash) ??
        this.admitStored().then(async () => (await ludus.api()).readPackage(hash, range)),
    });
    this.given = given;
  }

  override async play(...order: Parameters<Arena['play']>) {
    await this.refuseUnconfined(order[0].conditions);
    return super.play(...order);
  }

  override async retell(...order: Parameters<Arena['retell']>) {
    await this.refuseUnconfined(order[0]);
    return super.retell(...order);
  }

  override async conform(conditions: Conditions) {
    await this.refuseUnconfined(conditions);
    return super.conform(conditions);
  }

  /** Called once the input has been accepted, so that a refusal stays the only message. */
  warnOfRisk(): void {
    if (this.risk) this.ludus.warn(this.risk);
    this.risk = undefined;
  }

  admit({ hash, bytes }: Pick<PackedBot, 'hash' | 'bytes'>): void {
    this.given.set(hash, bytes);
  }

  /** Plays the first match of an evaluation's seed, or that of a match's own `[seed]`, and stores nothing. */
  async playOne(
    conditions: Conditions,
    seed: number | [number],
    bySeat: readonly Seated[],
    { debugging, signal }: { debugging?: Debugging; signal?: AbortSignal } = {},
  ) {
    const range = { conditions, ...lineupOf(bySeat), seed, first: 0, end: 1, debugging };
    const [played] = await this.play(range, signal);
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
  async admitStored(): Promise<void> {
    if (this.ludus.server) await this.admitIsolates(true);
  }

  /** A stranger's game may play here only if isolate hosts are inside bubblewrap. A server keeps its referees to itself. */
  private async refuseUnconfined(conditions: Conditions): Promise<void> {
    if (conditions.referee && this.ludus.isStrangersGame(conditions)) {
      const { role } = (await this.ludus.server?.getCaller()) ?? {};
      if (role === 'admin' && this.ludus.settings.sandbox.choice !== 'none') return;
      throw new InputError(
        `the referee of ${conditions.game} comes from the server, and runs elsewhere only for an admin, in a sandbox. Give the path of your own copy of that version, as GAME or with --game`,
      );
    }
    const why = this.ludus.isStrangersGame(conditions) ? await this.whyUnconfined() : undefined;
    if (why === undefined) return;
    throw new InputError(
      `the code of ${conditions.game} comes from the server, and here it would run outside a sandbox (${why}). Give the path of your own copy of that version, as GAME or with --game`,
    );
  }
}

const arenas = new WeakMap<Ludus, LocalArena>();

/** Opened at first need, for work of these kinds. A judging runs strangers' code for marks, so every limit and wall must hold. */
export async function arenaOf(
  ludus: Ludus,
  ...kinds: EvaluationSpec['kind'][]
): Promise<LocalArena> {
  const known = arenas.get(ludus);
  const strict = kinds.includes('judge');
  if (strict && known?.strict === false)
    throw new Error('the arena was opened before it was known to be for a judging');
  if (known) return known;
  const arena = ludus.own(new LocalArena(ludus, strict));
  arenas.set(ludus, arena);
  arena.risk = await arena.admitIsolates(strict);
  return arena;
}
