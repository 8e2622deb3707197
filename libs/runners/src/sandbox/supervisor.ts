import { ServiceError, type BotFile, type LanguageName } from '@ludus/contracts';
import type { Closing } from '@ludus/match';
import { MachineError, requireInherited } from '../machine-limits.ts';
import { AnswerReader, type Heard } from './answer-reader.ts';
import LOG from './log.pl?raw';
import MEMORY from './memory.pl?raw';
import METERING from './metering.pl?raw';
import { OrderQueue } from './order-queue.ts';
import RELAY from './relay.pl?raw';
import {
  BOT_FOLDER,
  LOCALE,
  SCRATCH_FOLDER,
  type Cell,
  type CellEnding,
  type Sandbox,
} from './sandbox.ts';
import { syscallsOf } from './seccomp.ts';
import SUPERVISOR from './supervisor.pl?raw';
import TRACER from './tracer.pl?raw';
import WAITS from './waits.pl?raw';
import WARM from './warm.pl?raw';

/** What an idle cell takes, roughly. */
export const CELL_MB = 15;

const SOURCE = `${SUPERVISOR}${METERING}${LOG}${TRACER}${MEMORY}${RELAY}${WAITS}${WARM}supervise();`;
/** The supervisor's own share of a cell, with room for bubblewrap's processes. */
const OWN = { memoryMb: 8, threads: 3 };
const RLIMIT = { data: 2, core: 4, processes: 6, openFiles: 7 };
const MAX_OPEN_FILES = 1024;
/** Runtimes map far more than they touch, so this only stops what is too quick for the supervisor's watch. */
const DATA_SLACK_MB = 1024;
const PULSE_MS = 1000;
/** Beyond an order's own backstop. After it, the supervisor is taken for lost. */
const PATIENCE_MS = 60_000;

export interface SupervisorSpec {
  readonly language: LanguageName;
  readonly files: readonly BotFile[];
  /** From `planMirror`. */
  readonly mirror: readonly string[];
  readonly memoryMb: number;
  readonly threads: number;
  readonly scratchMb: number;
  readonly logKb: number;
  /** The most that one process is likely to need in all. Each order has a budget of its own. */
  readonly cpuSeconds: number;
  readonly serves?: boolean;
  /** It may be given a warm interpreter, which is not one of the bot's threads. */
  readonly warms?: boolean;
  /** It checks the machine after another cell's failure. That cell passed the check of inherited rlimits, so this one skips it. */
  readonly isControl?: boolean;
}

/** A process that forks for each match. warm.pl says how it is spoken to. */
export interface WarmSpec {
  /** In the scratch folder while it starts. */
  readonly file: { readonly name: string; readonly text: string };
  /** Lines for it to read. */
  readonly settings: string;
  readonly command: readonly string[];
  readonly environment: Readonly<Record<string, string>>;
  /** Each match is charged the time that its start took, up to this. */
  readonly mostChargedMs: number;
}

export interface Budget {
  readonly cpuMs: number;
  /** Time in which none of its threads wants to run. Waiting for a core does not count. */
  readonly idleMs: number;
  readonly maxBytes: number;
}

/** What `ask` waits for. */
type Until =
  | 'line'
  | { readonly lines: number }
  /** Lines up to a closing one. */
  | Closing
  /** A server's HTTP response. */
  | 'response'
  /** All of its output, and its exit. */
  | 'all'
  /** That it has been idle for the budget's time. */
  | 'idle'
  /** Its exit, once its input has ended. A wipe follows. */
  | 'last'
  /** That it stops computing, with its input left open. A wipe follows. */
  | 'rest';

const dataMbOf = ({ memoryMb }: SupervisorSpec) => 2 * memoryMb + DATA_SLACK_MB;

const threadsOf = ({ threads, warms }: SupervisorSpec) => threads + (warms ? 1 : 0);

/** For one that is neither idle nor seen to use CPU time. No load on the machine comes near it. */
const backstopOf = (cpuMs: number) => 10_000 + 50 * cpuMs;

const toHex = (text: string) => Buffer.from(text).toString('hex');

function headOf(until: Until, budget: string): string {
  if (typeof until === 'string') return `${until} ${budget}`;
  if ('lines' in until) return `line ${budget} ${until.lines}`;
  return 'untilLine' in until
    ? `line ${budget} 1 ${toHex(until.untilLine)}`
    : `word ${budget} 1 ${toHex(until.untilWord)}`;
}

const LOST: Heard = {
  status: 'lost',
  cpuMs: 0,
  waitedMs: 0,
  asideMs: 0,
  waitStatus: -1,
  peakMb: 0,
  forked: false,
  besideWarm: false,
  output: Buffer.alloc(0),
  log: '',
};

/** A cell has no cgroup for some limit, and its supervisor cannot make up for that. */
export class UnheldLimits extends ServiceError {
  constructor(reason: string) {
    super(
      `the limits on CPU time and memory cannot be held: there is no cgroup for them, and ${reason}`,
    );
  }
}

/** Ludus's end of one cell; supervisor.pl is the other, and has the format. One order at a time. */
export class Supervisor {
  readonly botFolder: string;
  readonly scratchFolder: string;
  private readonly orders = new OrderQueue();
  private readonly answers = new AnswerReader();
  private listener: ((heard: Heard) => void) | undefined;
  private patienceMs = 0;
  private lost = false;
  /** Counted in pulses and not by the clock, so that a pause of this process is not held against the cell. */
  private readonly pulse = setInterval(() => {
    if (this.listener && (this.patienceMs -= PULSE_MS) < 0) void this.close();
  }, PULSE_MS).unref();

  private constructor(private readonly cell: Cell) {
    this.botFolder = cell.folders?.bot ?? BOT_FOLDER;
    this.scratchFolder = cell.folders?.scratch ?? SCRATCH_FOLDER;
    const lose = () => this.lose();
    cell.input.on('error', lose);
    cell.output.on('error', lose).on('end', lose).on('close', lose);
    cell.output.on('data', (chunk: Buffer) => this.receive(chunk));
  }

  static async open(sandbox: Sandbox, spec: SupervisorSpec): Promise<Supervisor> {
    const { language, files, memoryMb, scratchMb } = spec;
    const supervisor = new Supervisor(
      await sandbox.open({
        language,
        files,
        memoryMb: memoryMb + OWN.memoryMb,
        threads: threadsOf(spec) + OWN.threads,
        scratchMb,
        serves: spec.serves,
        command: ['perl', '-e', SOURCE],
      }),
    );
    try {
      if (await supervisor.configure(sandbox, spec)) return supervisor;
    } catch (error) {
      await supervisor.close();
      throw error;
    }
    const { complaint } = await supervisor.close();
    throw new ServiceError(
      `${sandbox.name} cannot start a sandbox: ${complaint.trim() || 'it ended at once'}`,
    );
  }

  get usable(): boolean {
    return !this.lost;
  }

  /** Takes effect with the next order. A bot that `serves` HTTP is given a PORT, and its stdout joins its log. */
  start(
    command: readonly string[],
    environment: Readonly<Record<string, string>>,
    serves = false,
  ): void {
    this.orders.add(serves ? 'start 1' : 'start', this.words(command, environment));
  }

  /** Takes effect with the next order, and holds until it is set again. */
  setPace(cores: number, onClock: boolean, measuresWaits: boolean): void {
    this.orders.add(`pace ${cores} ${Number(onClock)} ${Number(measuresWaits)}`, '');
  }

  /** Ends with a wipe, whose `peakMb` is what the process holds. From then on, `start` forks it if it can. */
  warmUp({ file, settings, command, environment, mostChargedMs }: WarmSpec): Promise<Heard> {
    const parts = [file.name, file.text, settings, this.words(command, environment)];
    this.orders.add(`warm ${Math.round(mostChargedMs * 1000)}`, parts.join('\0'));
    return this.listen(0);
  }

  /** Takes effect with the next order. */
  dismissWarm(): void {
    this.orders.add('dismiss', '');
  }

  /** Writes to the bot, and lets it run. */
  ask(until: Until, text: string, { cpuMs, idleMs, maxBytes }: Budget): Promise<Heard> {
    const wallMs = backstopOf(cpuMs);
    this.orders.add(headOf(until, `${cpuMs} ${idleMs} ${wallMs} ${maxBytes}`), text);
    return this.listen(wallMs);
  }

  /** Like `ask`, for whatever whole lines it writes. Those that end in a match of `wake` come without delay. */
  askSome(wake: RegExp, text: string, { cpuMs, idleMs, maxBytes }: Budget): Promise<Heard> {
    const wallMs = backstopOf(cpuMs);
    const pattern = toHex(wake.source);
    this.orders.add(`some ${cpuMs} ${idleMs} ${wallMs} ${maxBytes} 0 ${pattern}`, text);
    return this.listen(wallMs);
  }

  /** Writes bytes, and `ends` the input after them. The reply is any output, or none after a `nudge`. It is `overdue` after `wallMs`. */
  stream(bytes: Buffer, ends: boolean, cpuMs: number, wallMs: number): Promise<Heard> {
    this.orders.add(`stream ${cpuMs} ${2 * wallMs} ${wallMs} ${2 ** 30} ${Number(ends)}`, bytes);
    return this.listen(wallMs);
  }

  /** Only while a `stream` is under way. */
  nudge(): void {
    if (!this.lost) this.cell.input.write('!');
  }

  /** Ends the bot's processes and removes its files. */
  wipe(): Promise<Heard> {
    this.orders.add('wipe', '');
    return this.listen(0);
  }

  close(): Promise<CellEnding> {
    this.lose();
    return this.cell.close();
  }

  private words(command: readonly string[], environment: Readonly<Record<string, string>>): string {
    const all = {
      HOME: this.scratchFolder,
      TMPDIR: this.scratchFolder,
      ...LOCALE,
      USER: 'nobody',
      ...environment,
    };
    const pairs = Object.entries(all).map(([name, value]) => `${name}=${value}`);
    return [...pairs, '', ...command].join('\0');
  }

  /** Says whether the cell is still there. */
  private async configure(sandbox: Sandbox, spec: SupervisorSpec): Promise<boolean> {
    const hello = await this.listen(0);
    if (hello.status !== 'hello') return false;
    const greeting = hello.output.toString();
    const [system, machine = ''] = greeting.split(' ');
    const syscalls = system === 'Linux' ? syscallsOf(machine) : undefined;
    if (!syscalls && sandbox.name !== 'none')
      throw new MachineError(`there is no seccomp filter for ${machine}`);
    if (!spec.isControl)
      requireInherited(greeting, {
        dataMb: dataMbOf(spec),
        fileMb: spec.scratchMb,
        cpuSeconds: spec.cpuSeconds,
        openFiles: MAX_OPEN_FILES,
      });
    this.orders.add(
      'configure',
      this.settings(spec, {
        ...syscalls?.numbers,
        seccomp: syscalls?.filter.toString('hex') ?? '',
        seccomp_traced: syscalls?.tracedFilter.toString('hex') ?? '',
      }),
    );
    const { status, output: gap } = await this.listen(0);
    // A cell may lack a limit only if its sandbox has declared that gap.
    if (gap.length > 0 && sandbox.gap === undefined) throw new UnheldLimits(gap.toString());
    return status === 'ready';
  }

  private settings(spec: SupervisorSpec, syscalls: Record<string, string | number>): string {
    const { folders, unlimited = [] } = this.cell;
    const watchesMemory = unlimited.includes('memory');
    const mb = 2 ** 20;
    const lists = {
      mirror: spec.mirror,
      wipe: folders ? [this.scratchFolder] : [this.scratchFolder, '/dev/shm', '/dev/mqueue'],
      rlimit: [
        `${RLIMIT.core} 0`,
        `${RLIMIT.openFiles} ${MAX_OPEN_FILES}`,
        ...(watchesMemory ? [`${RLIMIT.data} ${dataMbOf(spec) * mb}`] : []),
        ...(unlimited.includes('threads') ? [`${RLIMIT.processes} ${threadsOf(spec) + 1}`] : []),
      ],
    };
    return [
      ...Object.entries({
        ...syscalls,
        bot: this.botFolder,
        scratch: this.scratchFolder,
        log_bytes: spec.logKb * 1024,
        memory_bytes: spec.memoryMb * mb,
        cell_bytes: (spec.memoryMb + OWN.memoryMb) * mb,
        watches_memory: Number(watchesMemory),
        warms: Number(spec.warms ?? false),
      }),
      ...Object.entries(lists).flatMap(([name, values]) => values.map((value) => [name, value])),
    ]
      .map((pair) => pair.join('='))
      .join('\0');
  }

  private listen(wallMs: number): Promise<Heard> {
    if (this.lost) return Promise.resolve(LOST);
    const orders = this.orders.take();
    if (orders.length > 0) this.cell.input.write(orders);
    this.patienceMs = 2 * wallMs + PATIENCE_MS;
    return new Promise((resolve) => (this.listener = resolve));
  }

  private receive(chunk: Buffer): void {
    const heard = this.answers.read(chunk);
    if (heard === 'malformed') void this.close();
    else if (heard) this.tell(heard);
  }

  private tell(heard: Heard): void {
    const { listener } = this;
    this.listener = undefined;
    listener?.(heard);
  }

  private lose(): void {
    this.lost = true;
    clearInterval(this.pulse);
    this.tell(LOST);
  }
}
