import type { GameCatalog } from '@ludus/games';
import type { Answer } from '@ludus/match';
import type { AskOrder, Frame, Timing } from '../wire.ts';
import type { BotIsolate } from './bot-isolate.ts';
import { Guard } from './guard.ts';
import { createMember } from './orders.ts';

/** The one bot of a host whose parent runs the match loop. */
export class LoneBot {
  private readonly guard: Guard;
  private readonly isolate: BotIsolate;
  private calls = 0;

  constructor(
    games: GameCatalog,
    { conditions, program, mode }: NonNullable<AskOrder['load']>,
    gauge: Int32Array,
  ) {
    this.guard = new Guard(gauge, conditions.limits, mode);
    this.isolate = createMember(games, program, conditions, this.guard).isolate;
  }

  ask({ sit, messages, again }: AskOrder): Frame {
    const { isolate } = this;
    if (sit) {
      isolate.stand();
      isolate.sit(sit.seat, sit.seed, sit.parameters);
    }
    let all: Answer = { reply: '', cpuMs: 0, log: '', fault: undefined };
    const timings: Timing[] = [];
    for (const [index, message] of messages.entries()) {
      const { clock, ...answer } = isolate.ask(message, ++this.calls, again?.[index]);
      timings.push({ cpuMs: answer.cpuMs, clock });
      all = { ...answer, cpuMs: all.cpuMs + answer.cpuMs, log: all.log + answer.log };
      if (answer.fault) break;
    }
    return { kind: 'answer', answer: all, timings };
  }

  dispose(): void {
    this.isolate.dispose();
    this.guard.close();
  }
}
