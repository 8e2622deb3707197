import { InputError, paceOf, processLimits, type Conditions } from '@ludus/contracts';
import { hasSecrets, type GameFacts } from '@ludus/games';
import {
  SILENCE,
  excerpt,
  type Answer,
  type EngineTerms,
  type Exchange,
  type Protocol,
  type Seat,
} from '@ludus/match';
import { entryOfSeed } from '@ludus/match/node';
import { launchOf, withDataAtTop, type Launch } from '@ludus/programs';
import { Doubt, Suspicion } from '../doubt.ts';
import {
  START_ATTEMPTS,
  matchSecondsOf,
  protocolOf,
  type Declared,
  type Grant,
} from '../match-record.ts';
import type { Heard } from '../sandbox/answer-reader.ts';
import { planMirror } from '../sandbox/mirror.ts';
import { Pipe, type Owing } from '../sandbox/pipe.ts';
import { CELL_MB, Supervisor, type Budget } from '../sandbox/supervisor.ts';
import type { Connection, Listener, Player } from '../table/player.ts';
import { askInTurn } from '../url/http-exchange.ts';
import type { BuiltBot } from './builder.ts';
import { runControl, type ControlSpec } from './control.ts';
import { environmentOf } from './environment.ts';
import {
  faultIn,
  isDoubtful,
  isMeasured,
  machineFailureIn,
  soundsShort,
  statedMemoryFault,
} from './faults.ts';
import { FRAMING_BYTES, launchServer, readRelayed, requestTo } from './served.ts';
import { START_BUDGET, refusalToStart, whyUnfitEngine } from './start-check.ts';
import { isOnClock } from './wall-clock.ts';
import { WarmStart, canStartWarm } from './warm-start.ts';

/** A cell's list of them must not grow for ever. */
const MOST_DEALS = 10_000;
/** For a bot to log the result and exit. Some loop for ever once their input has ended. */
const LAST_WORDS = { cpuMs: 60, idleMs: 60, maxBytes: 0 };
/** The same for a bot that had no turn, and is only now starting. */
const ONLY_WORDS = { ...LAST_WORDS, cpuMs: 1000 };

/** For an engine that is to search some nodes, and has no time limit to speak of. */
const SEARCH_IDLE_MS = 5000;
/** For a bot behind a relay whose input has ended. */
const RELAYED_IDLE_MS = 5000;
/** Enough to find the cause of a crash in. */
const LAST_WORDS_LENGTH = 4000;

const untilOf = (reply: Exchange['message']['reply']) =>
  typeof reply === 'object' ? reply : 'line';

const joinTexts = (exchanges: readonly Exchange[]) =>
  exchanges.map(({ message }) => message.text).join('');

/** It goes into the log, since only the bot's owner may read its words. */
const noteOfStray = (text: string) =>
  `ludus: ${JSON.stringify(excerpt(text, 80))} was not asked for, and is taken as this turn's answer\n`;

/** A bot that is a process: a new one for each match, in a cell that stays. */
export class ProcessPlayer implements Player {
  readonly protocol: Protocol;
  readonly alias: string;
  readonly startsOnTheClock = true;
  readonly invocation: Player['invocation'];
  private readonly warmStart: WarmStart | undefined;
  /** Settles once this match's start has been ordered, if that must wait. */
  private warming: Promise<void> | undefined;
  /** Those that it has played, in a game with secrets. */
  private readonly deals = new Set<number>();
  private careful = false;
  private asked = false;
  private onClock = false;
  private measuresWaits = false;
  /** The match is over, and its result stands whatever the bot or the machine does now. */
  private leaving = false;

  private constructor(
    private readonly supervisor: Supervisor,
    private readonly game: GameFacts,
    private readonly conditions: Conditions,
    private readonly built: BuiltBot,
    private readonly launch: Launch,
    private readonly spec: ControlSpec & { readonly warms: boolean; readonly serves: boolean },
  ) {
    this.protocol = protocolOf(game, built.bot.manifest.protocol);
    this.alias = launch.alias;
    if (!spec.serves)
      this.invocation = (seat, seed, { parameters }) => ({
        command: launch.command,
        environment: environmentOf(built.bot.manifest, seat, seed, parameters),
      });
    this.warmStart = spec.warms ? new WarmStart(supervisor, built, launch) : undefined;
  }

  static async open(
    game: GameFacts,
    conditions: Conditions,
    built: BuiltBot,
  ): Promise<ProcessPlayer> {
    const { bot, sandbox } = built;
    const { limits } = conditions;
    const usual = launchOf(bot, built.files, limits, sandbox);
    const files = withDataAtTop(bot, built.files);
    const serves = protocolOf(game, bot.manifest.protocol).transport.kind === 'http';
    const launch = serves ? launchServer(bot, usual) : usual;
    const spec = {
      ...limits,
      ...processLimits(limits),
      language: bot.manifest.language,
      files,
      mirror: planMirror(files),
      serves,
      warms: canStartWarm(built, serves),
      cpuSeconds: matchSecondsOf(conditions),
    };
    return new ProcessPlayer(
      await Supervisor.open(sandbox, spec),
      game,
      conditions,
      built,
      launch,
      spec,
    );
  }

  get usable(): boolean {
    return this.supervisor.usable;
  }

  get declared(): Declared {
    return this.built.bot.manifest;
  }

  get footprintMb(): number {
    return CELL_MB + (this.warmStart?.footprintMb ?? 0);
  }

  /** Kernel counters outlast a wipe, and could carry cards to another match with the same deal. */
  knows(seed: number): boolean {
    return this.deals.has(this.dealOf(seed));
  }

  sit(seat: Seat, seed: number, careful: boolean, grant: Grant = {}, measuresWaits = false): void {
    const pace = paceOf(this.conditions, grant.pace);
    if (hasSecrets(this.game)) this.deals.add(this.dealOf(seed));
    this.careful = careful;
    this.asked = this.leaving = false;
    this.onClock = isOnClock(this.protocol, pace);
    this.measuresWaits = measuresWaits;
    const start = () => {
      this.supervisor.setPace(pace.cores, this.onClock, measuresWaits);
      this.supervisor.start(
        this.launch.command,
        environmentOf(this.built.bot.manifest, seat, seed, grant.parameters),
        this.protocol.transport.kind === 'http',
      );
    };
    this.warming = this.warmStart?.prepare()?.then(start);
    if (!this.warming) start();
  }

  /** Throws an InputError if the bot ends by itself each time that it is started. Passing a limit is left to its matches. */
  async checkStart(): Promise<void> {
    const { supervisor, conditions, built, launch } = this;
    const budget = { ...START_BUDGET, maxBytes: conditions.limits.replyKb * 1024 };
    for (let attempt = 1; ; attempt++) {
      // A server gets no request here, so any port will do.
      const port = this.protocol.transport.kind === 'http' && { PORT: '0' };
      supervisor.start(launch.command, {
        ...environmentOf(this.built.bot.manifest, 0, attempt),
        ...port,
      });
      const heard = await supervisor.ask('idle', '', budget);
      const { status } = await supervisor.wipe();
      if (status !== 'wiped') void supervisor.close();
      if (heard.status !== 'ended' && heard.status !== 'unrun') return;
      // With no sandbox, another server may hold a port that it insists on.
      if (statedMemoryFault(heard, conditions) ?? (port && isDoubtful(heard))) return;
      if (attempt < START_ATTEMPTS && supervisor.usable) continue;
      await runControl(built.sandbox, this.spec, isDoubtful(heard));
      throw await refusalToStart(built, launch, heard);
    }
  }

  /** Throws an InputError if it would ignore one of its options. Any fault is left to its matches. */
  async checkEngine(engine: EngineTerms): Promise<void> {
    const { supervisor, conditions, launch } = this;
    const { text, reply } = engine.greeting;
    const budgetMs = Math.min(processLimits(conditions.limits).firstMoveMs, SEARCH_IDLE_MS);
    const budget = { ...this.budgetFor({ budgetMs }, 0), idleMs: budgetMs };
    supervisor.start(launch.command, environmentOf(this.built.bot.manifest, 0, 0));
    const { status, output } = await supervisor.ask(untilOf(reply), text, budget);
    const problem =
      status === 'reply' && whyUnfitEngine(engine, output.toString(), conditions, this.declared);
    if (problem) throw new InputError(problem);
  }

  async ask(held: readonly Exchange[], prompt: Exchange): Promise<Answer> {
    const { transport } = this.protocol;
    const exchanges = [...held, prompt];
    if (transport.kind === 'http')
      return askInTurn(exchanges, (each) => this.post(transport.path, each));
    if (this.warming) await this.warming;
    // Whether a first reply is there before its prompt is a race, and some protocols begin with a greeting.
    const isFirst = !this.asked;
    const budget = this.budgetFor(prompt, 0);
    const until = untilOf(prompt.message.reply);
    const heard = await this.supervisor.ask(until, joinTexts(exchanges), budget);
    this.warmStart?.review(heard, budget, isFirst);
    const { status, output, cpuMs, log } = heard;
    if (status !== 'reply' && status !== 'stray') return this.fail(heard, budget);
    const text = output.toString('utf8', 0, output.length - 1);
    const answer = { reply: text, cpuMs, log, fault: undefined, waits: this.waitsIn(heard) };
    if (status === 'reply' || isFirst) return answer;
    return { ...answer, stray: true, log: noteOfStray(text) + log };
  }

  async leave(held: readonly Exchange[]): Promise<string> {
    const { transport } = this.protocol;
    if (transport.kind === 'http') {
      this.leaving = true;
      const { log, fault } = await askInTurn(held, (each) => this.post(transport.path, each));
      return fault ? log : log + (await this.finish(this.supervisor.wipe()));
    }
    await this.warming;
    if (this.conditions.referee ?? this.protocol.engine)
      return this.finish(this.supervisor.ask('rest', joinTexts(held), LAST_WORDS));
    const budget = this.asked ? LAST_WORDS : ONLY_WORDS;
    return this.finish(this.supervisor.ask('last', joinTexts(held), budget));
  }

  connect(budgetMs: number, listener: Listener, owing: Owing): Connection {
    const pipe = new Pipe(this.supervisor, owing);
    return {
      ended: this.relay(pipe, budgetMs, listener),
      quietMs: () => pipe.quietMs,
      write: (bytes) => pipe.write(bytes),
      hold: (held) => pipe.hold(held),
      end: () => pipe.end(),
      stop: () => pipe.stop(),
    };
  }

  close(): Promise<unknown> {
    return this.supervisor.close();
  }

  private budgetFor({ budgetMs: cpuMs }: Pick<Exchange, 'budgetMs'>, framingBytes: number): Budget {
    const maxBytes = this.conditions.limits.replyKb * 1024 + framingBytes;
    const mostIdleMs = this.protocol.engine && !this.onClock ? SEARCH_IDLE_MS : Infinity;
    this.asked = true;
    return { cpuMs, idleMs: Math.min(2 * cpuMs + 1000, mostIdleMs), maxBytes };
  }

  private waitsIn({ waitedMs, asideMs }: NonNullable<Answer['waits']>): Answer['waits'] {
    return this.measuresWaits ? { waitedMs, asideMs } : undefined;
  }

  private async post(path: string, exchange: Exchange): Promise<Answer> {
    const budget = this.budgetFor(exchange, FRAMING_BYTES);
    const request = requestTo(path, exchange.message.text);
    const heard = await this.supervisor.ask('response', request, budget);
    if (heard.status !== 'reply') return this.fail(heard, budget);
    const answer = { ...(await readRelayed(heard, this.conditions)), waits: this.waitsIn(heard) };
    if (!answer.fault) return answer;
    await this.finish(this.supervisor.wipe());
    return this.blame(answer, heard, soundsShort(heard.log));
  }

  private async relay(pipe: Pipe, budgetMs: number, listener: Listener): Promise<Answer> {
    const budget = { cpuMs: budgetMs, idleMs: RELAYED_IDLE_MS, maxBytes: Infinity };
    let [hasWritten, lastWords] = [false, ''];
    let asleep: Heard | undefined;
    await this.warming;
    const ending = await pipe.run(budgetMs, (output, heard) => {
      hasWritten ||= output.length > 0;
      lastWords = (lastWords + heard.log).slice(-LAST_WORDS_LENGTH);
      if (heard.log) listener.onLog(heard.log);
      if (output.length > 0) listener.onOutput(output);
      // With its input open it may be waiting for its turn, and only the referee knows.
      if (!pipe.inputEnded || pipe.quietMs < budget.idleMs) return;
      asleep = { ...heard, status: 'asleep' };
      pipe.stop();
    });
    const heard = ending ?? asleep;
    const answer = { ...SILENCE, cpuMs: pipe.cpuMs, waits: this.waitsIn(pipe) };
    // Many bots fail at the end of their input, when they have said all that they had to.
    const isSound =
      heard?.status === 'ended' &&
      (heard.waitStatus === 0 || (pipe.inputEnded && hasWritten && heard.waitStatus % 256 === 0));
    if (!heard || isSound) {
      listener.onLog(await this.finish(this.supervisor.wipe()));
      return answer;
    }
    // The referee hears of the fault at once, so the match cannot be retraced up to it.
    const { fault } = await this.fail({ ...heard, log: lastWords }, budget).catch(
      (error: unknown) => {
        if (error instanceof Suspicion) return error.answer;
        throw error;
      },
    );
    return { ...answer, fault };
  }

  private async fail(heard: Heard, budget: Budget): Promise<Answer> {
    const ending = heard.status === 'lost' ? await this.supervisor.close() : undefined;
    // At once, since it may still be using all that it can get.
    await this.finish(this.supervisor.wipe());
    const failure = machineFailureIn(heard, ending);
    if (failure && !this.leaving) throw this.careful ? failure : new Doubt(failure.message);
    const fault = faultIn(heard, budget, this.conditions, this.protocol.transport.kind === 'lines');
    const answer = {
      reply: '',
      cpuMs: heard.cpuMs,
      log: heard.log,
      fault,
      waits: this.waitsIn(heard),
    };
    return this.blame(answer, heard, isDoubtful(heard));
  }

  /** Lets a fault stand, once the machine has been shown to be sound. */
  private async blame(answer: Answer, heard: Heard, doubtful: boolean): Promise<Answer> {
    if (this.leaving) return answer;
    if (!isMeasured(heard)) await runControl(this.built.sandbox, this.spec, doubtful);
    if (doubtful && !this.careful) throw new Suspicion(answer);
    return answer;
  }

  private async finish(wiping: ReturnType<Supervisor['wipe']>): Promise<string> {
    const { status, log } = await wiping;
    const isSpent = this.deals.size === (this.conditions.cases?.count ?? MOST_DEALS);
    if (status !== 'wiped' || isSpent) void this.supervisor.close();
    return log;
  }

  private dealOf(seed: number): number {
    const { cases } = this.conditions;
    return cases ? entryOfSeed(seed, cases.count) : seed;
  }
}
