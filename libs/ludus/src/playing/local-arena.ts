import { LudusClient } from '@ludus/client';
import type { Conditions, EvaluationSpec, LudusApi } from '@ludus/contracts';
import { AllowedHosts, type PackedBot } from '@ludus/programs';
import { Arena, type SandboxSettings } from '@ludus/runners';
import { namedPackage, refuseUnconfined } from '../games/games.ts';
import { tell, warn } from '../../../../services/cli/src/terminal.ts';

/** Sandboxes on this machine, for bots that are given to it or that it can fetch. */
export class LocalArena extends Arena {
  private readonly given: Map<string, Uint8Array>;
  private risk: string | undefined;

  constructor(
    private readonly stored: Pick<LudusApi, 'readPackage'>,
    private readonly sandbox: SandboxSettings,
  ) {
    const given = new Map<string, Uint8Array>();
    super({
      sandbox: { ...sandbox, urls: { ...sandbox.urls, hosts: AllowedHosts.ALL } },
      onNotice: tell,
      readPackage: async (hash) =>
        given.get(hash) ??
        namedPackage(hash) ??
        this.admitStored().then(() => stored.readPackage(hash)),
    });
    this.given = given;
  }

  override async play(...[range, signal]: Parameters<Arena['play']>) {
    await refuseUnconfined(this, this.stored, range.conditions);
    return super.play(range, signal);
  }

  override async conform(conditions: Conditions) {
    await refuseUnconfined(this, this.stored, conditions);
    return super.conform(conditions);
  }

  admit({ hash, bytes }: PackedBot): string {
    this.given.set(hash, bytes);
    return hash;
  }

  async assessRisk(): Promise<void> {
    this.risk = await this.admitIsolates(this.sandbox.strict ?? false);
  }

  /** Called once the input has been accepted, so that a refusal stays the only message. */
  warnOfRisk(): void {
    if (this.risk) warn(this.risk);
  }

  /** Throws if what is stored may not run here. A server's bots and games may be anybody's. */
  async admitStored(): Promise<void> {
    if (this.stored instanceof LudusClient) await this.admitIsolates(true);
  }
}

/** A judging runs strangers' code for marks, so every limit and wall must hold. */
export function settingsFor(
  kinds: readonly EvaluationSpec['kind'][],
  { sandbox }: { readonly sandbox: SandboxSettings },
): { readonly sandbox: SandboxSettings } {
  return { sandbox: { ...sandbox, strict: kinds.includes('judge') } };
}

export async function withArena<Value>(
  stored: Pick<LudusApi, 'readPackage'>,
  { sandbox }: { readonly sandbox: SandboxSettings },
  work: (arena: LocalArena) => Promise<Value>,
): Promise<Value> {
  const arena = new LocalArena(stored, sandbox);
  try {
    await arena.assessRisk();
    return await work(arena);
  } finally {
    await arena.close();
  }
}
