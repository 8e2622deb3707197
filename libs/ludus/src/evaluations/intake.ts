import {
  CLASS_PREFIX,
  InputError,
  ServiceError,
  makeBotReference,
  type BotFile,
  type JudgeRequest,
  type LanguageName,
  type Origin,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { packSubmission, parseSettings, readSubmissions } from '@ludus/programs';
import { namesOfStored, readBots, readLineup, type GivenBot, type Lineup } from '../bots/given.ts';
import { adviseOnName, register, uploadBot } from '../bots/registration.ts';
import { findSource, nameBots, splitName } from '../bots/sources.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf } from '../playing/local-arena.ts';
import type { JudgeFields } from '../requests.ts';
import { asLine } from '../text.ts';
import { asUnread, fitName, registerAs, registerInClass, sortedByName } from './submissions.ts';

type Submitted = JudgeRequest['bots'][number];
type Taken = Submitted & { readonly name: string };

/** Marks are filed by name, so it comes from the teacher's paths and never from a bot.yaml. */
function onDisk(argument: string) {
  const { name, text } = splitName(argument);
  const source = findSource(text);
  if (!source) return undefined;
  const [short, withFolder, withExtension] = source.names;
  if (name !== undefined) return { source, text, names: [name] as const };
  return {
    source,
    text,
    names: [short, withFolder, withExtension] as const,
    revision: source.revision,
  };
}

const listed = (names: readonly string[]) => names.map((name) => `"${asLine(name)}"`).join(', ');

/** Reads and uploads submissions one at a time, and turns what is wrong with one into its result. */
export class Intake {
  private readonly unusedSettings;
  private readonly quotas: Quotas;
  private taken = 0;
  /** The submissions that need each toolchain which is missing or does not run. */
  private readonly lacking = new Map<LanguageName, { problem: string; names: string[] }>();
  private readonly skipped: string[] = [];

  constructor(
    private readonly ludus: Ludus,
    private readonly game: GameFacts,
    private readonly fields: JudgeFields,
  ) {
    this.unusedSettings = new Map(Object.entries(fields.botSettings ?? {}));
    this.quotas = ludus.settings.quotas;
  }

  /** Unlike a submission, an opponent that cannot be read is refused. */
  readOpponents(): Promise<Lineup> {
    const { against = [], referee, updateBotOf } = this.fields;
    const texts = [...new Set(against.concat(referee ?? []))];
    const stored = texts.filter((text) => !onDisk(text)).map(splitName);
    const taken = nameBots(this.fields.bots.flatMap((text) => onDisk(text) ?? []));
    const names = [
      ...nameBots(
        texts.flatMap((text) => onDisk(text) ?? []),
        taken,
      ),
      ...stored.flatMap(({ name, text }) => namesOfStored({ name, reference: text })),
    ];
    const botSettings = Object.fromEntries(
      [...this.unusedSettings].filter(([name]) => names.includes(name)),
    );
    for (const name of names) this.unusedSettings.delete(name);
    return readLineup(
      this.ludus,
      this.game,
      against,
      { botSettings, updateBotOf, referee },
      { taken },
    );
  }

  /** Opponents are pinned after the bots that are named, which `NAME@previous` may refer to. */
  async upload(opponents: GivenBot[]): Promise<Pick<JudgeRequest, 'bots' | 'against'>> {
    const bots = await this.uploadArguments(this.fields.bots);
    const against = await register(await this.ludus.open(), this.game, opponents);
    for (const location of this.fields.each ?? []) bots.push(...(await this.uploadClass(location)));
    const [unused] = this.unusedSettings.keys();
    if (unused !== undefined)
      throw new InputError(
        `--bot names "${unused}", which is no submission or opponent that is a file or folder`,
      );
    this.requireToolchains();
    if (bots.length === 0)
      throw new InputError('there is nobody to judge: --skip-language leaves out every submission');
    if (this.skipped.length > 0)
      this.ludus.warn(`left out by --skip-language, and not marked: ${listed(this.skipped)}`);
    return { bots, against };
  }

  private async uploadArguments(texts: readonly string[]): Promise<Submitted[]> {
    const found = texts.map(onDisk);
    const elsewhere = texts.filter((_, index) => !found[index]);
    const stored = await readBots(this.ludus, this.game, elsewhere, {});
    const local = found.filter((bot) => bot !== undefined);
    const names = nameBots(local);
    const uploaded: (Submitted | undefined)[] = [];
    for (const [index, { source, text }] of local.entries()) {
      const read = () => source.read(this.quotas);
      uploaded.push(await this.uploadOne(names[index] ?? '', '', read).catch(adviseOnName(text)));
    }
    const pinned = await register(await this.ludus.open(), this.game, stored);
    return found.flatMap((bot) => (bot ? uploaded : pinned).shift() ?? []);
  }

  private async uploadClass(location: string): Promise<Submitted[]> {
    const bots = [];
    const names = [];
    for await (const submission of readSubmissions(location, this.quotas)) {
      const read = () => {
        if ('problem' in submission) throw new InputError(submission.problem);
        return submission;
      };
      names.push(submission.name);
      const taken = await this.uploadOne(submission.name, CLASS_PREFIX, read);
      if (taken) bots.push(taken);
    }
    if (names.length === 0) throw new InputError(`${location} holds no submissions`);
    if (names.length === 1)
      this.ludus.warn(
        `${location} holds one submission, "${asLine(names[0] ?? '')}". If that is the whole class, give that folder itself`,
      );
    return sortedByName(bots);
  }

  /** Undefined for a submission that is not judged. */
  private async uploadOne(
    fullName: string,
    prefix: string,
    read: () => { files: readonly BotFile[]; origin?: Origin | undefined },
  ): Promise<Taken | undefined> {
    this.ludus.options.signal?.throwIfAborted();
    this.ludus.options.onProgress?.({ stage: 'reading', done: this.taken++ });
    const given = parseSettings(this.unusedSettings.get(fullName) ?? {}, '--bot');
    this.unusedSettings.delete(fullName);
    const name = fitName(given.name ?? fullName, prefix);
    try {
      const found = read();
      const origin = { ...found.origin, note: this.fields.note };
      const bot = await packSubmission(this.game, found.files, given, this.quotas);
      const { runner, language } = bot.packed.manifest;
      if (runner !== 'isolate' && !(await this.admitLanguage(name, language))) return undefined;
      const session = await this.ludus.open();
      const upload = (name: string, updateBotOf?: string[]) =>
        uploadBot(session, this.game, { ...bot, name, updateBotOf, origin });
      const version = await (prefix === CLASS_PREFIX
        ? registerInClass(name, upload)
        : registerAs(name, (registered) => upload(registered, this.fields.updateBotOf)));
      return { bot: makeBotReference(version), name };
    } catch (error) {
      return asUnread(name, error);
    }
  }

  /** With no sandbox at all no language is lacking: the first build then stops the judging. */
  private async admitLanguage(name: string, language: LanguageName): Promise<boolean> {
    if (this.fields.skipLanguage?.includes(language)) {
      this.skipped.push(name);
      return false;
    }
    // A server's workers have toolchains of their own.
    if (this.ludus.server) return true;
    const { sandboxes } = await arenaOf(this.ludus);
    const problem = await sandboxes.lacksOnly(language).catch((error: unknown) => {
      if (error instanceof ServiceError) return error.message;
      throw error;
    });
    if (problem === undefined) return true;
    const names = [...(this.lacking.get(language)?.names ?? []), name];
    this.lacking.set(language, { problem, names });
    return false;
  }

  /** What this machine lacks must not become a student's mark. */
  private requireToolchains(): void {
    if (this.lacking.size === 0) return;
    const lines = [...this.lacking].map(
      ([language, { problem, names }]) => `  ${language}, for ${listed(names)}: ${problem}`,
    );
    const flags = [...this.lacking.keys()].map((language) => `--skip-language ${language}`);
    throw new ServiceError(
      [
        'this machine cannot build every submission, so nobody was judged:',
        ...lines,
        `Install what is missing. Or, to judge the others and leave these without a mark, add ${flags.join(' ')}`,
      ].join('\n'),
    );
  }
}
