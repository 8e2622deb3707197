import type { Answer } from '@ludus/match';
import { Doubt } from '../../match-record.ts';
import type { AskOrder } from '../wire.ts';
import type { BotIsolate } from './bot-isolate.ts';
import { Guard } from './guard.ts';
import { createMember } from './orders.ts';

/** The one bot of a host whose parent runs the match loop. */
export class LoneBot {
  private readonly guard: Guard;
  private readonly isolate: BotIsolate;
  private calls = 0;
  private fresh = true;

  constructor({ conditions, program, mode }: NonNullable<AskOrder['load']>, gauge: Int32Array) {
    this.guard = new Guard(gauge, conditions.limits, mode);
    this.isolate = createMember(program, conditions, this.guard).isolate;
  }

  ask({ sit, messages }: AskOrder): Answer {
    const { isolate } = this;
    if (sit) {
      isolate.stand();
      this.fresh = isolate.isFresh;
      isolate.sit(sit.seat, sit.seed, sit.parameters);
    }
    let all: Answer = { reply: '', cpuMs: 0, log: '', fault: undefined };
    for (const message of messages) {
      const answer = isolate.ask(message, ++this.calls);
      all = { ...answer, cpuMs: all.cpuMs + answer.cpuMs, log: all.log + answer.log };
      if (answer.fault?.kind === 'timeout' && !this.fresh)
        throw new Doubt('a used isolate timed out');
      if (answer.fault) break;
    }
    return all;
  }

  dispose(): void {
    this.isolate.dispose();
    this.guard.close();
  }
}
