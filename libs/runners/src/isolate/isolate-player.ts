import { ServiceError, type Conditions } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import {
  forIsolate,
  type Answer,
  type Exchange,
  type Fault,
  type Protocol,
  type Seat,
} from '@ludus/match';
import type { Program } from '@ludus/programs';
import { hash } from 'node:crypto';
import { Doubt, SuspectPlay, settle, type OnDoubt } from '../doubt.ts';
import { protocolOf, type Declared, type Grant } from '../match-record.ts';
import type { Player } from '../table/player.ts';
import { answerWith, faultOf, runControl, suspectedFault } from './control.ts';
import { HostProcess, type Ending } from './host-process.ts';
import type { HostLauncher } from './launcher.ts';
import type { AskOrder, Mode, Place, Timing } from './wire.ts';

interface Asked {
  readonly exchanges: readonly Exchange[];
  readonly timings: readonly Timing[];
  readonly digest: string;
}

/** Of one match's messages. They are kept outside any bot's memory limit. */
const MAX_KEPT_CHARACTERS = 2 ** 26;

const digestOf = ({ reply }: Answer) => hash('sha256', reply);

/** An isolate that meets processes. It has a host to itself, so that ending it harms no other bot. */
export class IsolatePlayer implements Player {
  readonly protocol: Protocol;
  readonly footprintMb = 60;
  private host: HostProcess;
  private mode: Mode | undefined;
  private next: Pick<AskOrder, 'load' | 'sit'> = {};
  private place: Place | undefined;
  /** In this match, for a repeat. Undefined once there is too much to keep. */
  private asked: Asked[] | undefined = [];
  private characters = 0;
  private closed = false;

  constructor(
    private readonly launcher: HostLauncher,
    game: GameFacts,
    private readonly conditions: Conditions,
    private readonly program: Program,
    private readonly onDoubt: OnDoubt,
  ) {
    const protocol = protocolOf(game, program.protocol);
    this.protocol = forIsolate(protocol, program.dialect) ?? protocol;
    this.host = new HostProcess(launcher);
  }

  get declared(): Declared {
    return this.program;
  }

  get usable(): boolean {
    return this.host.usable;
  }

  sit(seat: Seat, seed: number, careful: boolean, { parameters }: Grant = {}): void {
    const { conditions, program } = this;
    const mode = careful ? 'careful' : 'fast';
    this.place = { seat, seed, parameters };
    this.asked = [];
    this.characters = 0;
    this.next = {
      load: mode === this.mode ? this.next.load : { conditions, program, mode },
      sit: this.place,
    };
    this.mode = mode;
  }

  ask(held: readonly Exchange[], prompt: Exchange, onMove?: () => void): Promise<Answer> {
    const exchanges = [...held, prompt];
    const { budgetMs } = prompt;
    const first = async () => {
      const ending = await this.send(exchanges);
      if (ending.done || this.mode === 'careful') return this.keep(exchanges, ending);
      // Starting the match anew is safe only after a loss that no bot can bring about.
      if (!ending.suspicion || this.closed) throw new Doubt(ending.reason);
      const fault = suspectedFault(ending, budgetMs, this.conditions);
      const charge = () => {
        if (!fault) throw new Doubt(ending.reason);
        return this.charge(fault, budgetMs);
      };
      const retrace = () => this.retrace(exchanges, budgetMs, fault !== undefined, onMove);
      return new SuspectPlay(ending.reason, retrace, charge);
    };
    return settle({ first }, this.onDoubt);
  }

  async leave(held: readonly Exchange[]): Promise<string> {
    if (held.length === 0) return '';
    const ending = await this.send(held);
    return ending.done ? ending.reply.answer.log : '';
  }

  close(): Promise<void> {
    this.closed = true;
    return this.host.end('it was closed');
  }

  /**
   * Takes a fresh isolate through the match so far, while the other bots wait where they are, and asks
   * again. One that `isSuspect` must give the same replies on the way.
   */
  private async retrace(
    exchanges: readonly Exchange[],
    budgetMs: number,
    isSuspect: boolean,
    onMove?: () => void,
  ): Promise<Answer | undefined> {
    const { conditions, program, asked } = this;
    if (this.closed) throw new Doubt('it was closed');
    if (!asked) return undefined;
    this.host = new HostProcess(this.launcher);
    this.mode = 'careful';
    this.next = { load: { conditions, program, mode: this.mode }, sit: this.place };
    for (const earlier of asked) {
      const answer = await this.answerOf(await this.send(earlier.exchanges, earlier.timings));
      onMove?.();
      if (isSuspect && (answer.fault || digestOf(answer) !== earlier.digest)) return undefined;
      if (answer.fault) return this.charge(answer.fault, budgetMs);
    }
    return this.keep(exchanges, await this.send(exchanges));
  }

  private async keep(exchanges: readonly Exchange[], ending: Ending<'ask'>): Promise<Answer> {
    const answer = await this.answerOf(ending);
    for (const { message } of exchanges) this.characters += message.text.length;
    if (this.characters > MAX_KEPT_CHARACTERS) this.asked = undefined;
    if (ending.done)
      this.asked?.push({ exchanges, timings: ending.reply.timings, digest: digestOf(answer) });
    return answer;
  }

  private async answerOf(ending: Ending<'ask'>): Promise<Answer> {
    if (ending.done) {
      const { answer } = ending.reply;
      if (answer.fault?.kind === 'memory') await runControl(this.launcher, this.conditions, 1);
      return answer;
    }
    if (!ending.blame)
      throw new ServiceError(`an isolate host was lost twice in one match: ${ending.reason}`);
    const { call, cause, log } = ending.blame;
    return this.charge(faultOf(cause, call.budgetMs, this.conditions), call.budgetMs, log);
  }

  /** The fault counts if the machine is sound. */
  private async charge(fault: Fault, budgetMs: number, log?: string): Promise<Answer> {
    if (fault.kind !== 'timeout') await runControl(this.launcher, this.conditions, 1);
    return answerWith(fault, budgetMs, log);
  }

  private send(exchanges: readonly Exchange[], again?: AskOrder['again']) {
    const { next } = this;
    this.next = {};
    return this.host.run({ kind: 'ask', ...next, exchanges, again });
  }
}
