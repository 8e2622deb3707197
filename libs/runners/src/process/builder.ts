import { InputError, type BotFile } from '@ludus/contracts';
import {
  LANGUAGE_TABLE,
  canonicalFiles,
  explainFailure,
  isSettingsFile,
  normalizePath,
  planBuild,
  withoutColours,
  type BotPackage,
} from '@ludus/programs';
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { extract } from 'tar-stream';
import type { MachineError } from '../machine-limits.ts';
import type { Heard } from '../sandbox/answer-reader.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { SandboxSettings } from '../sandbox/settings.ts';
import { Supervisor } from '../sandbox/supervisor.ts';
import { endOnAbort } from '../waiting.ts';
import { BuildCache, type Build } from './build-cache.ts';
import { runControl } from './control.ts';
import { isDoubtful, isMeasured, machineFailureIn } from './faults.ts';

const MAX_BUILT_MB = 256;
const MAX_BUILT_FILES = 40_000;
const BUILD_THREADS = 512;
/** Enough for any compiler. A machine that lacks the rest must still be able to refuse a syntax error. */
const CONTROL_THREADS = 64;
const IDLE_MS = 30_000;
const OUTPUT_KB = 64;

/**
 * The script goes in by stdin, as it may be too long for an argument. The result comes out as a stream,
 * so that we open no path that the build could have changed.
 */
const IN_A_COPY =
  'cat >"$HOME/.build" && cp -R "$1/." . && sh "$HOME/.build" >&2 && find . -type l ! -exec test -e {} \\; -delete && exec tar -chf - .';

export interface BuiltBot extends Build {
  readonly bot: BotPackage;
  readonly sandbox: Sandbox;
}

interface Attempt extends Heard {
  readonly failure: MachineError | undefined;
}

const succeeded = ({ status, waitStatus }: Heard) => status === 'ended' && waitStatus === 0;
const isStalled = ({ status }: Heard) => status === 'asleep' || status === 'overdue';

async function filesInTar(tar: Buffer): Promise<BotFile[]> {
  const files = new Map<string, Uint8Array>();
  const entries = extract();
  entries.end(tar);
  for await (const entry of entries) {
    const { type, name, linkname } = entry.header;
    const bytes = await buffer(entry);
    // Tar follows links for us, and lists a file that it has met before as a hard link.
    const content =
      type === 'link' ? files.get(normalizePath(linkname)) : type === 'file' ? bytes : undefined;
    if (content) files.set(normalizePath(name), content);
  }
  return [...files].map(([path, bytes]) => ({ path, bytes }));
}

/** A build that cannot read the values is good for all of them, and a bot cannot read stale ones. */
const withoutValues = (bot: BotPackage): BotPackage =>
  bot.manifest.parameters
    ? { ...bot, files: bot.files.filter((file) => !isSettingsFile(file)) }
    : bot;

const tooLarge = () =>
  new InputError(
    `its build leaves more than ${MAX_BUILT_MB} MB or ${MAX_BUILT_FILES.toLocaleString('en')} files`,
  );

/** Builds bots inside a sandbox, and keeps what it has built. */
export class Builder {
  private readonly cache: BuildCache;

  /** `prelude` goes before each build's script. */
  constructor(
    private readonly settings: SandboxSettings,
    private readonly prelude = '',
  ) {
    this.cache = new BuildCache(settings.buildFolder);
  }

  /** Throws an InputError for a bot that does not build, and a ServiceError if the machine may be why. */
  async build(
    hash: string,
    bot: BotPackage,
    sandbox: Sandbox,
    signal: AbortSignal,
  ): Promise<BuiltBot> {
    const [toolchain, { files, script: planned }] = await Promise.all([
      sandbox.prepare(bot.manifest.language, signal),
      planBuild(withoutValues(bot), sandbox),
    ]);
    if (planned === undefined) return { bot, sandbox, files, output: '' };
    const script = this.prelude + planned;

    const digest = createHash('sha256').update(JSON.stringify([sandbox.name, toolchain, script]));
    for (const { path, bytes } of files) digest.update(`${bytes.length} ${path}\0`).update(bytes);
    const key = digest.digest('hex');
    let build = await this.cache.read(key, hash);
    if (!build) {
      const attempt = () => this.run(bot, sandbox, files, script, signal);
      let last = await attempt();
      // Waiting out a build's idle time or backstop a second time would prove little.
      if (last.failure ?? (!succeeded(last) && isDoubtful(last) && !isStalled(last)))
        last = await attempt();
      if (last.failure) throw last.failure;
      if (!succeeded(last) && !isMeasured(last)) {
        const spec = { ...this.limitsOf(bot), threads: CONTROL_THREADS };
        await runControl(sandbox, spec, true);
      }
      build = await this.conclude(bot, last);
      await this.cache.write(key, hash, build);
    }
    return { ...build, bot, sandbox };
  }

  private limitsOf({ manifest: { language } }: BotPackage) {
    const { cpuSeconds, memoryMb } = this.settings.build;
    const scratchMb = Math.ceil(memoryMb / 2);
    return { language, cpuSeconds, memoryMb, scratchMb, threads: BUILD_THREADS, logKb: OUTPUT_KB };
  }

  private async run(
    bot: BotPackage,
    sandbox: Sandbox,
    files: readonly BotFile[],
    script: string,
    signal: AbortSignal,
  ): Promise<Attempt> {
    const limits = this.limitsOf(bot);
    const { language, cpuSeconds } = limits;
    signal.throwIfAborted();
    const supervisor = await Supervisor.open(sandbox, { ...limits, files, mirror: [] });
    const close = () => supervisor.close();
    const command = ['sh', '-c', IN_A_COPY, 'sh', supervisor.botFolder];
    const budget = { cpuMs: cpuSeconds * 1000, idleMs: IDLE_MS, maxBytes: MAX_BUILT_MB * 2 ** 20 };
    supervisor.start(command, LANGUAGE_TABLE[language].environment ?? {});
    const ask = () => supervisor.ask('all', script, budget);
    const heard = await endOnAbort(signal, close, ask).finally(close);
    const ending = heard.status === 'lost' ? await close() : undefined;
    return { ...heard, failure: machineFailureIn(heard, ending) };
  }

  private async conclude(
    bot: BotPackage,
    { status, waitStatus, output, log }: Heard,
  ): Promise<Build> {
    const { cpuSeconds, memoryMb } = this.settings.build;
    const stopped = (why: string) =>
      new InputError(`its build ${why}${log.trim() && `:\n${log.trimEnd().slice(-2000)}`}`);
    if (status === 'cpu')
      throw stopped(`used more than ${cpuSeconds} s of CPU time (LUDUS_BUILD_SECONDS)`);
    if (status === 'memory' || status === 'lost')
      throw stopped(`used more than ${memoryMb} MB of memory (LUDUS_BUILD_MB)`);
    if (status === 'asleep') throw stopped(`did nothing for ${IDLE_MS / 1000} s`);
    if (status === 'overdue') throw stopped('did not end');
    if (status === 'long') throw tooLarge();
    if (waitStatus !== 0) throw new InputError(explainFailure(bot, log));
    const files = await filesInTar(output).catch((error: unknown) => {
      throw error instanceof InputError ? error : stopped('left nothing that can be read');
    });
    const bytes = files.reduce((sum, file) => sum + file.bytes.length, 0);
    if (bytes > MAX_BUILT_MB * 2 ** 20 || files.length > MAX_BUILT_FILES) throw tooLarge();
    // The stream is the build's own word, and need not be what a real folder could hold.
    return { files: canonicalFiles(files), output: withoutColours(log) };
  }
}
