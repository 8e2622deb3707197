import { ServiceError, type Conditions, type ParameterValues } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import {
  forIsolate,
  type Answer,
  type Fault,
  type Message,
  type Protocol,
  type Seat,
} from '@ludus/match';
import type { Program } from '@ludus/programs';
import { hash } from 'node:crypto';
import { Doubt, protocolOf } from '../match-record.ts';
import type { Player } from '../table/player.ts';
import { runControl } from './control.ts';
import { HostProcess, faultOf, suspectedFault, type Ending, type Lost } from './host-process.ts';
import type { HostLauncher } from './launcher.ts';
import type { AskOrder, Mode, Timing } from './wire.ts';

interface Asked {
  readonly messages: readonly string[];
  readonly timings: readonly Timing[] | undefined;
  readonly digest: string;
}

/** Of one match's messages. They are kept outside any bot's memory limit. */
const MAX_KEPT_CHARACTERS = 2 ** 26;

const digestOf = ({ reply }: Answer) => hash('sha256', reply);

/** An isolate that meets processes. It has a host to itself, so that ending it harms no other bot. */
export class IsolatePlayer implements Player {
  readonly protocol: Protocol;
  readonly alias = undefined;
  readonly footprintMb = 60;
  private host: HostProcess;
  private mode: Mode | undefined;
  private next: Pick<AskOrder, 'load' | 'sit'> = {};
  private sitting: AskOrder['sit'];
  /** In this match, for a repeat. Undefined once there is too much to keep. */
  private asked: Asked[] | undefined = [];
  private characters = 0;
  private closed = false;

  constructor(
    private readonly launcher: HostLauncher,
    game: GameFacts,
    private readonly conditions: Conditions,
    private readonly program: Program,
    private readonly onDoubt: (reason: string) => void,
  ) {
    const protocol = protocolOf(game, program.protocol);
    this.protocol = forIsolate(protocol, program.dialect) ?? protocol;
    this.host = new HostProcess(launcher);
  }

  get usable(): boolean {
    return this.host.usable;
  }

  sit(seat: Seat, seed: number, careful: boolean, parameters?: ParameterValues): void {
    const { conditions, program } = this;
    const mode = careful ? 'careful' : 'fast';
    this.sitting = { seat, seed, parameters };
    this.asked = [];
    this.characters = 0;
    this.next = {
      load: mode === this.mode ? this.next.load : { conditions, program, mode },
      sit: this.sitting,
    };
    this.mode = mode;
  }

  async ask(
    messages: readonly string[],
    _reply?: Message['reply'],
    onMove?: () => void,
  ): Promise<Answer> {
    let ending = await this.send(messages);
    if (!ending.done && this.mode !== 'careful') {
      // Starting the match anew is safe only after a loss that no bot can bring about.
      if (!ending.suspicion || this.closed) throw new Doubt(ending.reason);
      const fault = await this.restore(ending, onMove);
      if (fault) return this.charge(fault);
      ending = await this.send(messages);
    }
    const answer = await this.answerOf(ending);
    this.characters += messages.reduce((sum, { length }) => sum + length, 0);
    if (this.characters > MAX_KEPT_CHARACTERS) this.asked = undefined;
    if (ending.done)
      this.asked?.push({ messages, timings: ending.timings, digest: digestOf(answer) });
    return answer;
  }

  async leave(messages: readonly string[] | undefined): Promise<string> {
    if (!messages?.length) return '';
    const ending = await this.send(messages);
    return (ending.done ? ending.answer?.log : undefined) ?? '';
  }

  close(): Promise<void> {
    this.closed = true;
    return this.host.end('it was closed');
  }

  /**
   * Takes a fresh isolate through the match so far, while the other bots wait where they are. Returns the
   * fault that stands if it does not give the same replies.
   */
  private async restore(lost: Lost, onMove?: () => void): Promise<Fault | undefined> {
    const { conditions, program } = this;
    const suspected = suspectedFault(lost, conditions);
    if (!this.asked) {
      if (suspected) return suspected;
      throw new Doubt(lost.reason);
    }
    this.onDoubt(lost.reason);
    this.host = new HostProcess(this.launcher);
    this.mode = 'careful';
    this.next = { load: { conditions, program, mode: this.mode }, sit: this.sitting };
    for (const { messages, timings, digest } of this.asked) {
      const answer = await this.answerOf(await this.send(messages, timings));
      onMove?.();
      if (answer.fault) return suspected ?? answer.fault;
      if (suspected && digestOf(answer) !== digest) return suspected;
    }
    return undefined;
  }

  private async answerOf(ending: Ending): Promise<Answer> {
    if (ending.done && ending.answer) {
      if (ending.answer.fault?.kind === 'memory')
        await runControl(this.launcher, this.conditions, 1);
      return ending.answer;
    }
    if (ending.done) throw new ServiceError('an isolate host sent no answer');
    if (!ending.blame)
      throw new ServiceError(`an isolate host was lost twice in one match: ${ending.reason}`);
    return this.charge(faultOf(ending.blame.cause, this.conditions), ending.blame.log);
  }

  /** The fault counts if the machine is sound. */
  private async charge(fault: Fault, log = ''): Promise<Answer> {
    if (fault.kind !== 'timeout') await runControl(this.launcher, this.conditions, 1);
    const cpuMs = fault.kind === 'timeout' ? this.conditions.limits.moveMs : 0;
    return { reply: '', cpuMs, log, fault };
  }

  private send(messages: readonly string[], again?: AskOrder['again']) {
    const order: AskOrder = { kind: 'ask', ...this.next, messages, again };
    this.next = {};
    return this.host.run(order, () => undefined);
  }
}
