// Spares a Python bot the start of its interpreter and its first imports. Three programs take part:
//
//   leading-imports.py, try-imports.py   once for each bot: which imports are the same in every match?
//   warm-interpreter.py                  once for each cell: makes those imports, and forks for each match
//   warm.pl, in the supervisor           meters each fork as it would a new process

import type { BotFile } from '@ludus/contracts';
import { hasSecrets, type GameFacts } from '@ludus/games';
import { LANGUAGE_TABLE, mainOf, textOf, type Launch } from '@ludus/programs';
import { BOT_FOLDER, SCRATCH_FOLDER } from '../sandbox/sandbox.ts';
import type { Budget, Heard, Supervisor } from '../sandbox/supervisor.ts';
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

/** The way to the seed of NumPy's global generator, which a fork does not renew as it does the state. */
const reachesNumpySeed = (file: BotFile) =>
  file.path.endsWith('.py') && textOf(file).includes('_bit_generator');

/** A server's cell, and one in a game with secrets, plays a single match. */
export function canStartWarm({ bot, sandbox }: BuiltBot, game: GameFacts, serves: boolean) {
  const { language, run } = bot.manifest;
  const isConfined = sandbox.name !== 'none' && sandbox.gap === undefined;
  if (language !== 'python' || run !== undefined) return false;
  return isConfined && !serves && !hasSecrets(game) && !bot.files.some(reachesNumpySeed);
}

/** Decides when one cell gets its warm interpreter. */
export class WarmStart {
  /** What the warm interpreter holds. */
  footprintMb = 0;
  private coldMatches = 0;
  private quickestMs = Infinity;
  private decided = false;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly built: BuiltBot,
    private readonly launch: Launch,
  ) {}

  get isDue(): boolean {
    return !this.decided && this.coldMatches >= COLD_MATCHES;
  }

  /** A bot that comes near its first move's limit stays cold, so that no estimate of its start decides a game. */
  noteFirstMove({ cpuMs }: Heard, budget: Budget): void {
    this.coldMatches++;
    this.quickestMs = Math.min(this.quickestMs, cpuMs);
    if (cpuMs > budget.cpuMs / 2) this.decided = true;
  }

  /** Between matches. If anything fails, the cell goes on starting its bot cold. */
  async warmUp(): Promise<void> {
    this.decided = true;
    const trial = await this.sharedTrial();
    if (trial.status !== 'ended' || trial.waitStatus !== 0) return;
    const { status, peakMb } = await this.supervisor.warmUp({
      file: { name: 'sitecustomize.py', text: WARM_INTERPRETER },
      settings: trial.output.toString(),
      command: this.launch.command,
      environment: { ...ENVIRONMENT, PYTHONPATH: SCRATCH_FOLDER },
      mostChargedMs: this.quickestMs,
    });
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
    const words = [LEADING_IMPORTS + TRY_IMPORTS, `${BOT_FOLDER}/${mainOf(built.bot)}`];
    supervisor.start(['sh', '-c', TRIAL_SCRIPT, 'sh', ...words], ENVIRONMENT);
    const heard = await supervisor.ask('all', '', TRIAL_BUDGET);
    if ((await supervisor.wipe()).status !== 'wiped') void supervisor.close();
    return heard;
  }
}
