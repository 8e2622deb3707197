import {
  BotName,
  InputError,
  MAX_NAME_LENGTH,
  MembersBotError,
  ServiceError,
  makeBotReference,
  parseInput,
  tellApart,
  whyUnfitName,
  type BotFile,
  type BotUpload,
  type JudgeRequest,
  type LanguageName,
  type LudusApi,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { excerpt } from '@ludus/match';
import {
  packBot,
  parseSettings,
  readBotFiles,
  readSubmissions,
  withoutExtension,
} from '@ludus/programs';
import type { Sandboxes } from '@ludus/runners';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { readBotArguments, type GivenBot } from '../bots/arguments.ts';
import type { BotFlags } from '../../../../services/cli/src/flags.ts';
import { adviseOnName, register } from '../bots/register.ts';
import { asLine, warn } from '../../../../services/cli/src/terminal.ts';
import { StepBar } from '../../../../services/cli/src/views/step-bar.ts';

/** A student who is called like a registered bot must not become its latest version. */
const CLASS_PREFIX = 'submissions/';
/** The rest of a longer text would not be accepted by a server. */
const MAX_PROBLEM_LENGTH = 1000;

type Submitted = JudgeRequest['bots'][number];
type Taken = Submitted & { readonly name: string };

export interface IntakeFlags extends BotFlags {
  readonly skipLanguage?: readonly LanguageName[];
}

interface OnDisk {
  readonly location: string;
  readonly names: readonly [string, ...string[]];
}

/** Marks are filed by name, so it comes from the teacher's paths and never from a bot.yaml. */
function onDisk(argument: string): OnDisk | undefined {
  const [, given, location = argument] = existsSync(argument)
    ? []
    : (/^([^=]+)=(.+)$/s.exec(argument) ?? []);
  if (!existsSync(location)) return undefined;
  if (given !== undefined) return { location, names: [parseInput(BotName, given, "a bot's name")] };
  const full = path.resolve(location);
  const steps = (statSync(full).isDirectory() ? full : withoutExtension(full)).split(path.sep);
  return { location, names: [steps.at(-1) ?? '', steps.slice(-2).join('/'), path.basename(full)] };
}

/** Cut at a whole character, and with no zero byte, which SQL cannot hold. */
const storable = (text: string, length: number) =>
  excerpt(text, length).replace(/[\0\p{Surrogate}]/gu, '\ufffd') || '-';

const byName = new Intl.Collator('en', { numeric: true }).compare;

const listed = (names: readonly string[]) => names.map((name) => `"${asLine(name)}"`).join(', ');

const targetOf = ([key]: readonly [string, string]) =>
  key.replace(/\.(parameters\..+|[^.]*)$/is, '');

/** A folder such as `ada@2` must not cost a mark. It keeps that name in the judging, but not in the registry. */
const registrable = (name: string) => (whyUnfitName(name) ? name.replaceAll('@', '-') : name);

/** Steps past any name that a member has taken, as to `submissions/2/NAME`. */
async function uploadSubmission(api: LudusApi, upload: BotUpload, student: string) {
  for (let number = 1; ; number++) {
    const prefix = number === 1 ? CLASS_PREFIX : `${CLASS_PREFIX}${number}/`;
    const name = registrable(prefix + storable(student, MAX_NAME_LENGTH - prefix.length));
    try {
      return await api.uploadBot({ ...upload, settings: { ...upload.settings, name } });
    } catch (error) {
      if (!(error instanceof MembersBotError)) throw error;
    }
  }
}

/** Reads and uploads submissions one at a time, and turns what is wrong with one into its result. */
export class Intake {
  private readonly unusedOverrides: Set<NonNullable<BotFlags['bot']>[number]>;
  private readonly bar = new StepBar('submissions read');
  private taken = 0;
  /** The submissions that need each toolchain which is missing or does not run. */
  private readonly lacking = new Map<LanguageName, { problem: string; names: string[] }>();
  private readonly skipped: string[] = [];

  constructor(
    private readonly game: GameFacts,
    private readonly flags: IntakeFlags,
    private readonly quotas: Quotas,
    /** Of this machine, unless a server's workers will play. */
    private readonly sandboxes: Sandboxes | undefined,
  ) {
    this.unusedOverrides = new Set(flags.bot);
  }

  /** Unlike a submission, an opponent that cannot be read is refused. */
  readOpponents(against: readonly string[]): Promise<GivenBot[]> {
    const names = tellApart(against.flatMap((text) => onDisk(text) ?? []).map((bot) => bot.names));
    const bot = names.flatMap((name) => this.takeOverrides(name));
    return readBotArguments(this.game, against, { ...this.flags, bot }, this.quotas);
  }

  /** Opponents are pinned after the bots that are named, which `NAME@previous` may refer to. */
  async upload(
    api: LudusApi,
    given: { bots: readonly string[]; classes: readonly string[]; opponents: readonly GivenBot[] },
  ): Promise<Pick<JudgeRequest, 'bots' | 'against'>> {
    try {
      const bots = await this.uploadArguments(api, given.bots);
      const against = await register(api, this.game, given.opponents);
      for (const location of given.classes) bots.push(...(await this.uploadClass(api, location)));
      const [unused] = this.unusedOverrides;
      if (unused) {
        throw new InputError(
          `--bot ${unused.join('=')} names no submission or opponent that is a file or folder`,
        );
      }
      this.requireToolchains();
      if (bots.length === 0)
        throw new InputError(
          'there is nobody to judge: --skip-language leaves out every submission',
        );
      if (this.skipped.length > 0)
        warn(`left out by --skip-language, and not marked: ${listed(this.skipped)}`);
      return { bots, against };
    } finally {
      this.bar.stop();
    }
  }

  private async uploadArguments(api: LudusApi, texts: readonly string[]): Promise<Submitted[]> {
    const found = texts.map(onDisk);
    const elsewhere = texts.filter((_, index) => !found[index]);
    const stored = await readBotArguments(this.game, elsewhere, {}, this.quotas);
    const local = found.filter((bot) => bot !== undefined);
    const names = tellApart(local.map((bot) => bot.names));
    const uploaded: (Submitted | undefined)[] = [];
    for (const [index, { location }] of local.entries()) {
      const read = () => readBotFiles(location, this.quotas);
      uploaded.push(
        await this.uploadOne(api, names[index] ?? '', '', read).catch(adviseOnName(location)),
      );
    }
    const pinned = await register(api, this.game, stored);
    return found.flatMap((bot) => (bot ? uploaded : pinned).shift() ?? []);
  }

  private async uploadClass(api: LudusApi, location: string): Promise<Submitted[]> {
    const bots = [];
    const names = [];
    for await (const submission of readSubmissions(location, this.quotas)) {
      const read = () => {
        if ('problem' in submission) throw new InputError(submission.problem);
        return submission.files;
      };
      names.push(submission.name);
      const taken = await this.uploadOne(api, submission.name, CLASS_PREFIX, read);
      if (taken) bots.push(taken);
    }
    if (names.length === 0) throw new InputError(`${location} holds no submissions`);
    if (names.length === 1)
      warn(
        `${location} holds one submission, "${asLine(names[0] ?? '')}". If that is the whole class, give that folder itself`,
      );
    // An archive's entries come in any order.
    return bots.sort((one, other) => byName(one.name, other.name));
  }

  /** Undefined for a submission that is not judged. */
  private async uploadOne(
    api: LudusApi,
    fullName: string,
    prefix: string,
    read: () => readonly BotFile[],
  ): Promise<Taken | undefined> {
    const overrides = this.takeOverrides(fullName).map(
      ([key, value]) => [key.slice(fullName.length + 1), value] as const,
    );
    const wanted = parseSettings(Object.fromEntries(overrides), '--bot');
    const name = storable(wanted.name ?? fullName, MAX_NAME_LENGTH - prefix.length);
    const settings = { ...wanted, name: registrable(prefix + name) };
    this.bar.update(this.taken++);
    try {
      const { files, manifest } = await packBot(this.game, read(), settings, this.quotas);
      // A bot.yaml that asked for a sandbox which nobody has would hold up the whole class.
      if (manifest.runner === 'bubblewrap' || manifest.runner === 'docker')
        settings.runner ??= 'process';
      if (manifest.runner !== 'isolate' && !(await this.admitLanguage(name, manifest.language)))
        return undefined;
      const upload = { game: this.game.rules.name, files, settings };
      const version = await (prefix === CLASS_PREFIX
        ? uploadSubmission(api, upload, name)
        : api.uploadBot({ ...upload, updateBotOf: this.flags.updateBotOf }));
      return { bot: makeBotReference(version), name };
    } catch (error) {
      // A wrong token, say, is no fault of the student's.
      if (!(error instanceof InputError) || !['invalid', 'too-large'].includes(error.refusal))
        throw error;
      return { name, problem: storable(error.message, MAX_PROBLEM_LENGTH) };
    }
  }

  /** With no sandbox at all no language is lacking: the first build then stops the judging. */
  private async admitLanguage(name: string, language: LanguageName): Promise<boolean> {
    if (this.flags.skipLanguage?.includes(language)) {
      this.skipped.push(name);
      return false;
    }
    const problem = await this.sandboxes?.lacksOnly(language).catch((error: unknown) => {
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

  private takeOverrides(name: string) {
    const its = [...this.unusedOverrides].filter((override) => targetOf(override) === name);
    for (const override of its) this.unusedOverrides.delete(override);
    return its;
  }
}
