// Spares a Python bot the start of its interpreter and its first imports. These programs take part:
//
//   address-order.py                     once for each bot: could one memory layout bias its matches?
//   leading-imports.py, try-imports.py   once for each bot: which imports are the same in every match?
//   warm-interpreter.py                  once for each cell: makes those imports, and forks for each match
//   warm.pl, in the supervisor           meters each fork as it would a new process

import type { BotFile } from '@ludus/contracts';
import { LANGUAGE_TABLE, mainOf, textOf, type Launch } from '@ludus/programs';
import { Doubt } from '../doubt.ts';
import type { Heard } from '../sandbox/answer-reader.ts';
import { BOT_FOLDER, SCRATCH_FOLDER } from '../sandbox/sandbox.ts';
import type { Budget, Supervisor } from '../sandbox/supervisor.ts';
import ADDRESS_ORDER from './address-order.py?raw';
import type { BuiltBot } from './builder.ts';
import LEADING_IMPORTS from './leading-imports.py?raw';
import TRY_IMPORTS from './try-imports.py?raw';
import WARM_INTERPRETER from './warm-interpreter.py?raw';

/** Warming costs a few cold starts, so a cell first shows that it is wanted for more than one sample. */
const COLD_MATCHES = 2;
const TRIAL_BUDGET = { cpuMs: 10_000, idleMs: 1000, maxBytes: 32 * 1024 };
/** Away from the bot's files, and never with an image's own PYTHONPATH, which could lead back to them. */
const TRIAL_SCRIPT = '[ -z "${PYTHONPATH+set}" ] && cd / && exec python3 -c "$@"';
const ENVIRONMENT = LANGUAGE_TABLE.python.environment ?? {};

/** Shared by a bot's cells. Its output is what may be imported ahead, one import a line. */
const trials = new WeakMap<BuiltBot, Promise<Heard>>();

/** Bots that have come near a limit in a warm start. In all cells, or each new one would give a bot another repeat. */
const keptCold = new WeakSet<BuiltBot>();

/** The way to the seed of NumPy's global generator, which a fork does not renew as it does the state. */
const reachesNumpySeed = (file: BotFile) =>
  file.path.endsWith('.py') && textOf(file).includes('_bit_generator');

/** A server's cell plays a single match. */
export function canStartWarm({ bot, sandbox }: BuiltBot, serves: boolean) {
  const { language, run } = bot.manifest;
  const isConfined = sandbox.name !== 'none' && sandbox.gap === undefined;
  if (language !== 'python' || run !== undefined) return false;
  return isConfined && !serves && !bot.files.some(reachesNumpySeed);
}

/** Decides when one cell gets its warm interpreter, and when it loses it. */
export class WarmStart {
  /** What the warm interpreter holds. */
  footprintMb = 0;
  private coldMatches = 0;
  private quickestMs = Infinity;
  private decided = false;
  private isAlive = false;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly built: BuiltBot,
    private readonly launch: Launch,
  ) {}

  /** Before each match. If it gives a promise, the start must wait for that. */
  prepare(): Promise<void> | undefined {
    if (!keptCold.has(this.built))
      return !this.decided && this.coldMatches >= COLD_MATCHES ? this.warmUp() : undefined;
    if (this.isAlive) this.supervisor.dismissWarm();
    this.isAlive = false;
    this.footprintMb = 0;
    return undefined;
  }

  /** Takes each answer. Throws a Doubt for a first move that a cold start might have made in time. */
  review(heard: Heard, budget: Budget, isFirst: boolean): void {
    const { status, cpuMs, forked, besideWarm } = heard;
    // A lost cell cannot say, and may have been killed for memory as a whole.
    if (status !== 'lost') this.isAlive = besideWarm;
    // A fork pays twice for each page that it has copied. Its cold repeat must make the same moves, like any
    // other, or a bot could fill its memory to get out of a lost position.
    if (this.isAlive && (status === 'memory' || status === 'lost')) keptCold.add(this.built);
    if (!isFirst) return;
    const isNearLimit = cpuMs > budget.cpuMs / 2;
    if (forked) {
      if (isNearLimit) keptCold.add(this.built);
      if (cpuMs <= budget.cpuMs) return;
      // It is charged an estimate of its start, which must decide no game. The repeat has a fresh cell.
      void this.supervisor.close();
      throw new Doubt('a first move ran out of time after a warm start');
    }
    this.coldMatches++;
    this.quickestMs = Math.min(this.quickestMs, cpuMs);
    if (isNearLimit) this.decided = true;
  }

  /** If anything fails, the cell goes on starting its bot cold. */
  private async warmUp(): Promise<void> {
    this.decided = true;
    const trial = await this.sharedTrial();
    if (trial.status !== 'ended' || trial.waitStatus !== 0) return;
    const { status, peakMb, besideWarm } = await this.supervisor.warmUp({
      file: { name: 'sitecustomize.py', text: WARM_INTERPRETER },
      settings: trial.output.toString(),
      command: this.launch.command,
      environment: { ...ENVIRONMENT, PYTHONPATH: SCRATCH_FOLDER },
      mostChargedMs: this.quickestMs,
    });
    this.isAlive = besideWarm;
    this.footprintMb = Math.ceil(peakMb);
    if (status !== 'wiped') void this.supervisor.close();
  }

  /** A trial that was lost with its cell says nothing of the bot. */
  private async sharedTrial(): Promise<Heard> {
    const known = trials.get(this.built);
    const heard = known && (await known);
    if (heard && heard.status !== 'lost') return heard;
    const own = this.tryImports();
    trials.set(this.built, own);
    return own;
  }

  private async tryImports(): Promise<Heard> {
    const { supervisor, built } = this;
    const source = LEADING_IMPORTS + ADDRESS_ORDER + TRY_IMPORTS;
    const words = [source, `${BOT_FOLDER}/${mainOf(built.bot)}`, BOT_FOLDER];
    supervisor.start(['sh', '-c', TRIAL_SCRIPT, 'sh', ...words], ENVIRONMENT);
    const heard = await supervisor.ask('all', '', TRIAL_BUDGET);
    if ((await supervisor.wipe()).status !== 'wiped') void supervisor.close();
    return heard;
  }
}
