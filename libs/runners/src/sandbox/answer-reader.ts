// What a supervisor answers to an order. supervisor.pl has the format.

const LINE_FEED = 10;
const HEAD = /^(\w+) (-?\d+) (-?\d+) (\d+) ([01]) ([01]) (\d+) (\d+) (\d+) (\d+)\n/;

type Status =
  /** The supervisor has started, and then has taken its settings. */
  | 'hello'
  | 'ready'
  | 'reply'
  /** A reply that was all there before it was asked for. */
  | 'stray'
  /** The process has exited. */
  | 'ended'
  /** The system would not run its command. */
  | 'unrun'
  /** It has used up its CPU time. */
  | 'cpu'
  /** It has been idle for too long. */
  | 'asleep'
  /** The order's time on the wall clock is up. */
  | 'overdue'
  /** It waits for input while its answer is due. */
  | 'stuck'
  /** A server does nothing, and listens on no port. */
  | 'deaf'
  /** It has passed its own limit on memory. */
  | 'memory'
  /** The machine ran out of memory, and killed a process that was within its limit. */
  | 'starved'
  /** Its reply has more bytes than the budget allows. */
  | 'long'
  /** After a wipe: the cell is as good as new, or must be thrown away. */
  | 'wiped'
  | 'dirty'
  /** The cell itself has ended. */
  | 'lost';

export interface Heard {
  readonly status: Status;
  /** Divided by its cores, and on a clock with the time that it sat idle. */
  readonly cpuMs: number;
  /** These two are 0 unless waits are measured. waits.pl says how. */
  readonly waitedMs: number;
  /** Of its CPU time, what it used before the order came. */
  readonly asideMs: number;
  /** As `wait` gives it, once the first process has ended; -1 until then. */
  readonly waitStatus: number;
  /** The most memory that one of its processes has held, once it has failed with something in its log. */
  readonly peakMb: number;
  /** Its process is a fork of the warm interpreter. */
  readonly forked: boolean;
  /** The warm interpreter is alive, or was when a process of this match was killed for memory. */
  readonly besideWarm: boolean;
  /** Without a whole reply, the start of what there was. */
  readonly output: Buffer;
  readonly log: string;
}

/** Joins the chunks of a supervisor's output. Only one answer is ever under way. */
export class AnswerReader {
  private chunks: Buffer[] = [];
  private received = 0;
  private expected = 0;

  /** Gives nothing until the answer is whole. */
  read(chunk: Buffer): Heard | 'malformed' | undefined {
    this.chunks.push(chunk);
    if ((this.received += chunk.length) < this.expected) return undefined;
    const bytes = this.chunks.length > 1 ? Buffer.concat(this.chunks) : chunk;
    const start = bytes.indexOf(LINE_FEED) + 1;
    if (start === 0) return undefined;
    const head = HEAD.exec(bytes.toString('latin1', 0, start));
    if (!head) return 'malformed';
    const logStart = start + Number(head[7]);
    this.expected = logStart + Number(head[8]);
    if (this.received < this.expected) return undefined;
    if (this.received > this.expected) return 'malformed';
    [this.chunks, this.received, this.expected] = [[], 0, 0];
    return {
      status: head[1] as Status,
      cpuMs: Number(head[2]) / 1000,
      waitedMs: Number(head[9]) / 1000,
      asideMs: Number(head[10]) / 1000,
      waitStatus: Number(head[3]),
      peakMb: Number(head[4]) / 2 ** 20,
      forked: head[5] === '1',
      besideWarm: head[6] === '1',
      output: bytes.subarray(start, logStart),
      log: bytes.toString('utf8', logStart),
    };
  }
}
