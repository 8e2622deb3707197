import { ServiceError, type Conditions, type ParameterValues } from '@ludus/contracts';
import { forIsolate, type Answer, type Protocol, type Seat } from '@ludus/match';
import { Doubt, protocolOf } from '../match-record.ts';
import type { Player } from '../table/player.ts';
import { runControl } from './control.ts';
import { HostProcess, faultOf } from './host-process.ts';
import type { HostLauncher } from './launcher.ts';
import type { Program } from './program.ts';
import type { AskOrder, Mode } from './wire.ts';

/** An isolate that meets processes. It has a host to itself, so that ending it harms no other bot. */
export class IsolatePlayer implements Player {
  readonly protocol: Protocol;
  readonly alias = undefined;
  readonly footprintMb = 60;
  private readonly host: HostProcess;
  private mode: Mode | undefined;
  private next: Pick<AskOrder, 'load' | 'sit'> = {};

  constructor(
    private readonly launcher: HostLauncher,
    private readonly conditions: Conditions,
    private readonly program: Program,
  ) {
    const protocol = protocolOf(conditions, program.protocol);
    this.protocol = forIsolate(protocol) ?? protocol;
    this.host = new HostProcess(launcher);
  }

  get usable(): boolean {
    return this.host.usable;
  }

  sit(seat: Seat, seed: number, careful: boolean, parameters?: ParameterValues): void {
    const { conditions, program } = this;
    const mode = careful ? 'careful' : 'fast';
    this.next = {
      load: mode === this.mode ? this.next.load : { conditions, program, mode },
      sit: { seat, seed, parameters },
    };
    this.mode = mode;
  }

  async ask(messages: readonly string[]): Promise<Answer> {
    const ending = await this.send(messages);
    if (ending.done && ending.answer) {
      if (ending.answer.fault?.kind === 'memory')
        await runControl(this.launcher, this.conditions, 1);
      return ending.answer;
    }
    const { reason, blame } = ending.done
      ? { reason: 'it sent no answer', blame: undefined }
      : ending;
    if (this.mode !== 'careful') throw new Doubt(reason);
    if (!blame) throw new ServiceError(`an isolate host was lost twice in one match: ${reason}`);
    if (blame.cause !== 'timeout') await runControl(this.launcher, this.conditions, 1);
    const cpuMs = blame.cause === 'timeout' ? this.conditions.limits.moveMs : 0;
    return { reply: '', cpuMs, log: '', fault: faultOf(blame.cause, this.conditions) };
  }

  async leave(messages: readonly string[] | undefined): Promise<string> {
    if (!messages?.length) return '';
    const ending = await this.send(messages);
    return (ending.done ? ending.answer?.log : undefined) ?? '';
  }

  close(): Promise<void> {
    return this.host.end('it was closed');
  }

  private send(messages: readonly string[]) {
    const order: AskOrder = { kind: 'ask', ...this.next, messages };
    this.next = {};
    return this.host.run(order, () => undefined);
  }
}
