import { ServiceError, type BotFile, type LanguageName } from '@ludus/contracts';
import RELAY from './relay.pl?raw';
import { BOT_FOLDER, SCRATCH_FOLDER, type Cell, type CellEnding, type Sandbox } from './sandbox.ts';
import { syscallsOf } from './seccomp.ts';
import SOURCE from './supervisor.pl?raw';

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
  readonly serves?: boolean;
}

export interface Budget {
  readonly cpuMs: number;
  /** Time in which none of its threads wants to run. Waiting for a core does not count. */
  readonly idleMs: number;
  readonly maxBytes: number;
}

export interface Heard {
  /** `lost`: the cell itself has ended. `deaf`: a server does nothing, and listens on no port. */
  readonly status:
    | 'hello'
    | 'ready'
    | 'reply'
    | 'ended'
    | 'cpu'
    | 'asleep'
    | 'overdue'
    | 'stuck'
    | 'deaf'
    | 'memory'
    | 'long'
    | 'wiped'
    | 'dirty'
    | 'lost';
  readonly cpuMs: number;
  /** As `wait` gives it, once the first process has ended; -1 until then. */
  readonly waitStatus: number;
  /** Without a whole reply, the start of what there was. */
  readonly output: Buffer;
  readonly log: string;
}

const LOST: Heard = { status: 'lost', cpuMs: 0, waitStatus: -1, output: Buffer.alloc(0), log: '' };

/** Ludus's end of one cell; supervisor.pl is the other, and has the format. One order at a time. */
export class Supervisor {
  readonly botFolder: string;
  private readonly scratch: string;
  private chunks: Buffer[] = [];
  private received = 0;
  private expected = 0;
  private unsent = '';
  private listener: ((heard: Heard) => void) | undefined;
  private patienceMs = 0;
  private lost = false;
  /** Counted in pulses and not by the clock, so that a pause of this process is not held against the cell. */
  private readonly pulse = setInterval(() => {
    if (this.listener && (this.patienceMs -= PULSE_MS) < 0) void this.close();
  }, PULSE_MS).unref();

  private constructor(private readonly cell: Cell) {
    this.botFolder = cell.folders?.bot ?? BOT_FOLDER;
    this.scratch = cell.folders?.scratch ?? SCRATCH_FOLDER;
    const lose = () => this.lose();
    cell.input.on('error', lose);
    cell.output.on('error', lose).on('end', lose).on('close', lose);
    cell.output.on('data', (chunk: Buffer) => this.receive(chunk));
  }

  static async open(sandbox: Sandbox, spec: SupervisorSpec): Promise<Supervisor> {
    const { language, files, memoryMb, threads, scratchMb } = spec;
    const supervisor = new Supervisor(
      await sandbox.open({
        language,
        files,
        memoryMb: memoryMb + OWN.memoryMb,
        threads: threads + OWN.threads,
        scratchMb,
        serves: spec.serves,
        command: ['perl', '-e', SOURCE + RELAY],
      }),
    );
    const hello = await supervisor.listen(0);
    const [system, machine = ''] = hello.output.toString().split(' ');
    const syscalls = system === 'Linux' ? syscallsOf(machine) : undefined;
    let problem: string | undefined;
    if (hello.status === 'hello' && !syscalls && sandbox.name !== 'none') {
      problem = `there is no seccomp filter for ${machine}`;
    } else {
      const seccomp = syscalls?.filter.toString('hex') ?? '';
      supervisor.queue('configure', supervisor.settings(spec, { ...syscalls?.numbers, seccomp }));
      if ((await supervisor.listen(0)).status === 'ready') return supervisor;
    }
    const { complaint } = await supervisor.close();
    throw new ServiceError(
      `${sandbox.name} cannot start a sandbox: ${problem ?? (complaint.trim() || 'it ended at once')}`,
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
    const all = {
      HOME: this.scratch,
      TMPDIR: this.scratch,
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      USER: 'nobody',
      ...environment,
    };
    const pairs = Object.entries(all).map(([name, value]) => `${name}=${value}`);
    this.queue('start', [...pairs, '', ...command].join('\0'), serves ? ' 1' : '');
  }

  /** Writes to the bot, and waits for one `line`, for lines up to a closing one, for a server's `response`, for `all` its output and its exit, or for its `last` words. The last ends with a wipe. */
  ask(
    until: 'line' | { readonly untilLine: string } | 'response' | 'all' | 'last',
    text: string,
    { cpuMs, idleMs, maxBytes }: Budget,
  ): Promise<Heard> {
    // For one that is neither idle nor seen to use CPU time. No load on the machine comes near it.
    const wallMs = 10_000 + 50 * cpuMs;
    const [kind, closing] = typeof until === 'string' ? [until, ''] : ['line', until.untilLine];
    this.queue(
      kind,
      text,
      ` ${cpuMs} ${idleMs} ${wallMs} ${maxBytes} ${Buffer.from(closing).toString('hex')}`,
    );
    return this.listen(wallMs);
  }

  /** Ends the bot's processes and removes its files. */
  wipe(): Promise<Heard> {
    this.queue('wipe', '');
    return this.listen(0);
  }

  close(): Promise<CellEnding> {
    this.lose();
    return this.cell.close();
  }

  private settings(spec: SupervisorSpec, syscalls: Record<string, string | number>): string {
    const { folders, unlimited = [] } = this.cell;
    const watchesMemory = unlimited.includes('memory');
    const mb = 2 ** 20;
    const lists = {
      mirror: spec.mirror,
      wipe: folders ? [this.scratch] : [this.scratch, '/dev/shm', '/dev/mqueue'],
      rlimit: [
        `${RLIMIT.core} 0`,
        `${RLIMIT.openFiles} ${MAX_OPEN_FILES}`,
        ...(watchesMemory ? [`${RLIMIT.data} ${(2 * spec.memoryMb + DATA_SLACK_MB) * mb}`] : []),
        ...(unlimited.includes('threads') ? [`${RLIMIT.processes} ${spec.threads + 1}`] : []),
      ],
    };
    return [
      ...Object.entries({
        ...syscalls,
        bot: this.botFolder,
        scratch: this.scratch,
        log_bytes: spec.logKb * 1024,
        memory_bytes: watchesMemory ? spec.memoryMb * mb : 0,
      }),
      ...Object.entries(lists).flatMap(([name, values]) => values.map((value) => [name, value])),
    ]
      .map((pair) => pair.join('='))
      .join('\0');
  }

  private queue(kind: string, text: string, numbers = ''): void {
    this.unsent += `${kind} ${Buffer.byteLength(text)}${numbers}\n${text}`;
  }

  private listen(wallMs: number): Promise<Heard> {
    if (this.lost) return Promise.resolve(LOST);
    if (this.unsent) this.cell.input.write(this.unsent);
    this.unsent = '';
    this.patienceMs = 2 * wallMs + PATIENCE_MS;
    return new Promise((resolve) => (this.listener = resolve));
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    if ((this.received += chunk.length) < this.expected) return;
    const bytes = this.chunks.length > 1 ? Buffer.concat(this.chunks) : chunk;
    const start = bytes.indexOf('\n') + 1;
    if (start === 0) return;
    const [status, ...numbers] = bytes.toString('latin1', 0, start - 1).split(' ');
    const [micros = 0, waitStatus = 0, outputLength = NaN, logLength = NaN] = numbers.map(Number);
    this.expected = start + outputLength + logLength;
    if (this.received < this.expected) return;
    if (this.received !== this.expected) {
      void this.close();
      return;
    }
    [this.chunks, this.received, this.expected] = [[], 0, 0];
    this.tell({
      status: status as Heard['status'],
      cpuMs: micros / 1000,
      waitStatus,
      output: bytes.subarray(start, start + outputLength),
      log: bytes.toString('utf8', start + outputLength),
    });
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
