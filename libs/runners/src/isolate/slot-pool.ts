import type { SandboxChoice } from '../sandbox/settings.ts';
import { findLauncher, type HostLauncher } from './launcher.ts';
import { IsolateSlot } from './slot.ts';

/** Lends slots, and keeps their hosts warm between loans. It grows to the most that are lent at once. */
export class SlotPool {
  private readonly slots: IsolateSlot[] = [];
  private readonly idle: IsolateSlot[] = [];
  private launching: Promise<HostLauncher> | undefined;

  constructor(
    private readonly sandbox: SandboxChoice,
    private readonly onDoubt: (reason: string) => void,
  ) {}

  launcher(): Promise<HostLauncher> {
    return (this.launching ??= findLauncher(this.sandbox));
  }

  async addIdle(stop: AbortSignal): Promise<void> {
    const launcher = await this.launcher();
    if (!stop.aborted) this.idle.push(this.add(launcher));
  }

  async lend<Value>(
    stop: AbortSignal,
    work: (slot: IsolateSlot) => Promise<Value>,
  ): Promise<Value> {
    const launcher = await this.launcher();
    stop.throwIfAborted();
    const slot = this.idle.pop() ?? this.add(launcher);
    try {
      return await work(slot);
    } finally {
      this.idle.push(slot);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.slots.map((slot) => slot.close()));
  }

  private add(launcher: HostLauncher): IsolateSlot {
    const slot = new IsolateSlot(launcher, this.onDoubt);
    this.slots.push(slot);
    return slot;
  }
}
