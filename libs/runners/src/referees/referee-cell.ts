import type { Conditions, GameOutline } from '@ludus/contracts';
import { CASE_OPTION, type MatchStart } from '@ludus/match';
import { LANGUAGE_TABLE, launchReferee, withDataAtTop, type Launch } from '@ludus/programs';
import { Doubt } from '../doubt.ts';
import type { BuiltBot } from '../process/builder.ts';
import { runControl } from '../process/control.ts';
import { describeExit, isDoubtful, isMeasured, machineFailureIn } from '../process/faults.ts';
import { WarmStart, canStartWarm } from '../process/warm-start.ts';
import type { Heard } from '../sandbox/answer-reader.ts';
import { planMirror } from '../sandbox/mirror.ts';
import { CELL_MB, Supervisor, type SupervisorSpec } from '../sandbox/supervisor.ts';
import type { Warm } from '../table/pool.ts';
import { RefereeFailure } from './failure.ts';

const LIMITS = { threads: 256, scratchMb: 256, logKb: 64 };
/** Of what a referee writes for one move, or under `command` for the match. */
export const MAX_OUTPUT_MB = 16;
export const MAX_OUTPUT_BYTES = MAX_OUTPUT_MB * 2 ** 20;
const SHOWN_LOG_LENGTH = 2000;

export type RefereeOutline = GameOutline & {
  readonly referee: NonNullable<GameOutline['referee']>;
};

export const hasReferee = (outline: GameOutline): outline is RefereeOutline =>
  outline.referee !== undefined;

/** A referee in a sandbox of its own: a new process for each match, in a cell that stays. No bot ever runs there. */
export class RefereeCell implements Warm {
  /** The end of what this match's process has written to standard error. */
  log = '';
  readonly warmStart: WarmStart | undefined;

  private constructor(
    readonly supervisor: Supervisor,
    readonly outline: RefereeOutline,
    readonly built: BuiltBot,
    readonly launch: Launch,
    private readonly spec: SupervisorSpec,
  ) {
    this.warmStart = spec.warms ? new WarmStart(supervisor, built, launch) : undefined;
  }

  static async open(
    outline: RefereeOutline,
    built: BuiltBot,
    { limits }: Conditions,
  ): Promise<RefereeCell> {
    const { protocol, language, memoryMb } = outline.referee;
    const launch = launchReferee(
      protocol,
      built.bot,
      built.files,
      { ...limits, memoryMb },
      built.sandbox,
    );
    const files = withDataAtTop(built.bot, built.files);
    const cpuSeconds = outline.limits.callMs / 1000;
    const [mirror, warms] = [planMirror(files), canStartWarm(built, false)];
    const spec = { ...LIMITS, language, files, mirror, memoryMb, cpuSeconds, warms };
    return new RefereeCell(
      await Supervisor.open(built.sandbox, spec),
      outline,
      built,
      launch,
      spec,
    );
  }

  get usable(): boolean {
    return this.supervisor.usable;
  }

  get footprintMb(): number {
    return CELL_MB + (this.warmStart?.footprintMb ?? 0);
  }

  start(
    command: readonly string[],
    { options }: MatchStart,
    more: Readonly<Record<string, string>> = {},
  ): void {
    const variables = Object.entries(options)
      .filter(([name]) => name !== CASE_OPTION)
      .map(
        ([name, value]) =>
          [`LUDUS_OPTION_${name.toUpperCase().replaceAll('-', '_')}`, String(value)] as const,
      );
    const { environment } = LANGUAGE_TABLE[this.spec.language];
    this.log = '';
    this.supervisor.start(command, { ...environment, ...Object.fromEntries(variables), ...more });
  }

  addLog(text: string): void {
    if (text) this.log = (this.log + text).slice(-LIMITS.logKb * 1024);
  }

  /** Its last words, for a message. */
  get lastWords(): string {
    return this.log
      .replace(/^NOTE: Picked up JDK_JAVA_OPTIONS.*\n/gm, '')
      .slice(-SHOWN_LOG_LENGTH)
      .trim();
  }

  /** Ends the match's process. */
  async wipe(): Promise<void> {
    if ((await this.supervisor.wipe()).status !== 'wiped') void this.close();
  }

  /** Throws for a process that has not done its part: a RefereeFailure, unless the machine is the cause. */
  async fail(heard: Heard, careful: boolean): Promise<never> {
    const ending = await this.close();
    const failure = machineFailureIn(heard, heard.status === 'lost' ? ending : undefined);
    if (failure) throw careful ? failure : new Doubt(failure.message);
    // A fork needs more memory than a new process, which is what the careful repeat starts.
    if (this.warmStart?.footprintMb && (heard.status === 'memory' || heard.status === 'lost'))
      throw new Doubt('a referee ran out of memory after a warm start');
    if (!isMeasured(heard)) await runControl(this.built.sandbox, this.spec, isDoubtful(heard));
    throw new RefereeFailure(this.describe(heard));
  }

  close() {
    return this.supervisor.close();
  }

  private describe({ status, waitStatus }: Heard): string {
    const { limits, referee } = this.outline;
    if (status === 'cpu')
      return `used more than ${limits.callMs} ms of CPU time (limits.callMs in game.yaml)`;
    if (status === 'memory' || status === 'lost')
      return `used more than ${referee.memoryMb} MB of memory (limits.memoryMb in game.yaml)`;
    if (status === 'long')
      return 'went on writing, and neither asked for a move nor ended the match';
    if (status === 'stuck')
      return 'waits for input when its own line is due; does it flush its output?';
    if (status === 'ended') return `${describeExit(waitStatus)} before the match was over`;
    return `wrote nothing for ${limits.callMs} ms; does it flush its output?`;
  }
}
