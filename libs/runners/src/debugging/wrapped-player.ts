import { InputError, type Conditions } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import {
  SILENCE,
  excerpt,
  forIsolate,
  type Answer,
  type Exchange,
  type Protocol,
  type Seat,
} from '@ludus/match';
import { compileProgram, launchOf, withDataAtTop, type BotPackage } from '@ludus/programs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { longReplyFault, protocolOf, type Declared, type Grant } from '../match-record.ts';
import { Builder } from '../process/builder.ts';
import { environmentOf } from '../process/environment.ts';
import { causeIn, describeExit } from '../process/faults.ts';
import { makeCellFolder, removeFolder } from '../sandbox/cell-folder.ts';
import { LOCALE } from '../sandbox/sandbox.ts';
import { Sandboxes } from '../sandbox/sandboxes.ts';
import type { SandboxSettings } from '../sandbox/settings.ts';
import type { Player } from '../table/player.ts';
import { askInTurn } from '../url/http-exchange.ts';
import DEBUG_COMPILERS from './debug-compilers.sh?raw';
import type { Wrapper } from './debugging.ts';
import { scriptForNode } from './isolate-script.ts';
import { WrappedProcess, wrapCommand } from './wrapped-process.ts';

const ISOLATE_SCRIPT = 'ludus-isolate.cjs';

/** Goes before a build's script. */
const KEEP_SYMBOLS = `debug=$TMPDIR/debug && mkdir "$debug" && cat > "$debug/shim" <<'END'
${DEBUG_COMPILERS}END
chmod +x "$debug/shim"
for name in cc gcc c++ g++ rustc go javac; do
  command -v $name > "$debug/.$name" && ln -s shim "$debug/$name"
done
PATH=$debug:$PATH
`;

/** A bot as it runs outside a sandbox. */
interface Runnable {
  readonly bot: BotPackage;
  readonly protocol: Protocol;
  readonly alias?: string;
  /** The arguments of `sh`. */
  readonly command: readonly string[];
  /** Of an isolate's bot, for one match. */
  readonly script?: (seat: Seat, seed: number, grant: Grant) => string;
}

/** The wrapper may need the user's variables, but the bot must not take Ludus's settings for its own. */
const inherited = () =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = '']) =>
      name.startsWith('LUDUS_') ? [] : [[name, value]],
    ),
  ) as Record<string, string>;

/** An author's own bot under a wrapper, with all of the author's rights. It plays one match, and is never timed. */
class WrappedPlayer implements Player {
  readonly protocol: Protocol;
  readonly alias: string | undefined;
  readonly declared: Declared;
  readonly footprintMb = 1;
  usable = true;
  private process: Promise<WrappedProcess> | undefined;

  constructor(
    private readonly runnable: Runnable,
    private readonly conditions: Conditions,
    private readonly wrapper: Wrapper,
    private readonly folders: { readonly root: string; readonly bot: string },
  ) {
    ({ protocol: this.protocol, alias: this.alias } = runnable);
    this.declared = runnable.bot.manifest;
  }

  sit(seat: Seat, seed: number, _careful: boolean, grant: Grant = {}): void {
    const { bot, command, script } = this.runnable;
    const own = environmentOf(bot.manifest, seat, seed, grant.parameters);
    const environment = { ...inherited(), ...LOCALE, ...own };
    const start = async () => {
      const folder = this.folders.bot;
      if (script) await writeFile(path.join(folder, ISOLATE_SCRIPT), script(seat, seed, grant));
      return new WrappedProcess(
        { command, environment },
        folder,
        this.wrapper,
        this.conditions.limits.replyKb * 1024,
      );
    };
    this.usable = false;
    this.process = start();
  }

  ask(held: readonly Exchange[], prompt: Exchange): Promise<Answer> {
    return askInTurn([...held, prompt], (exchange) => this.carry(exchange));
  }

  async leave(held: readonly Exchange[]): Promise<string> {
    const process = await this.started();
    await process.finish(held.map((exchange) => this.textOf(exchange)).join(''));
    return process.takeLog();
  }

  async close(): Promise<void> {
    await (await this.process?.catch(() => undefined))?.kill();
    await removeFolder(this.folders.root);
  }

  private started(): Promise<WrappedProcess> {
    if (!this.process) throw new Error('the bot has no seat');
    return this.process;
  }

  private textOf({ message: { text } }: Exchange): string {
    return this.runnable.script ? `${JSON.stringify(text)}\n` : text;
  }

  private async carry(exchange: Exchange): Promise<Answer> {
    const process = await this.started();
    const inJson = this.runnable.script !== undefined;
    const reply = await process.ask(this.textOf(exchange), inJson ? 'one' : exchange.message.reply);
    const { waitStatus } = process;
    if (reply !== undefined)
      return { ...SILENCE, reply: inJson ? unquote(reply) : reply, log: process.takeLog() };
    await process.finish('');
    const log = process.takeLog();
    if (waitStatus === undefined)
      return { ...SILENCE, log, fault: longReplyFault(this.conditions) };
    return {
      ...SILENCE,
      log,
      fault: { kind: 'crash', message: excerpt(describeExit(waitStatus) + causeIn(log)) },
    };
  }
}

function unquote(line: string): string {
  if (line.startsWith('"')) return JSON.parse(line) as string;
  throw new InputError(
    `the command of --under wrote ${JSON.stringify(excerpt(line, 80))} to standard output, which is for the bot's answers`,
  );
}

interface Order {
  readonly game: GameFacts;
  readonly conditions: Conditions;
  readonly hash: string;
  readonly bot: BotPackage;
  readonly wrapper: Wrapper;
}

async function prepareIsolate({ game, conditions, bot, wrapper }: Order): Promise<Runnable> {
  const program = await compileProgram(game, bot);
  const protocol = forIsolate(protocolOf(game, program.protocol), program.dialect);
  if (!protocol) throw new Error(`no isolate speaks ${program.protocol}`);
  return {
    bot,
    protocol,
    command: await wrapCommand(wrapper.command, ['node', ISOLATE_SCRIPT]),
    script: (seat, seed, { parameters }) =>
      scriptForNode(program, protocol.transport.adapter, conditions, { seat, seed, parameters }),
  };
}

/** With this machine's compilers, since it is to run here and in no container. */
async function prepareProcess(
  order: Order,
  settings: SandboxSettings,
  stop: AbortSignal,
): Promise<Runnable> {
  const { game, conditions, hash, bot, wrapper } = order;
  const protocol = protocolOf(game, bot.manifest.protocol);
  if (protocol.transport.kind !== 'lines')
    throw new InputError(
      '--under cannot run a bot that is an HTTP server. Start it yourself, and give its URL with --no-time-limit',
    );
  const host = await new Sandboxes({ ...settings, choice: 'none', strict: false }).choose({
    ...bot.manifest,
    runner: 'process',
  });
  const { files } = await new Builder(settings, KEEP_SYMBOLS).build(hash, bot, host, stop);
  const { command, alias } = launchOf(bot, files, conditions.limits, host);
  return {
    bot: { ...bot, files: withDataAtTop(bot, files) },
    protocol,
    alias,
    command: await wrapCommand(wrapper.command, command),
  };
}

/** Builds the bot with debug symbols, and returns the way to open it. The caller answers for its being the user's own. */
export async function prepareWrapped(order: Order, settings: SandboxSettings, stop: AbortSignal) {
  const isIsolate = order.bot.manifest.runner === 'isolate';
  const runnable = await (isIsolate
    ? prepareIsolate(order)
    : prepareProcess(order, settings, stop));
  return async (): Promise<Player> =>
    new WrappedPlayer(
      runnable,
      order.conditions,
      order.wrapper,
      await makeCellFolder(runnable.bot.files),
    );
}
