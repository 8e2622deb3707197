import {
  LANGUAGES,
  ServiceError,
  type Capability,
  type LanguageName,
  type Manifest,
  type SandboxName,
} from '@ludus/contracts';
import type { Found, Lack, Sandbox } from './sandbox.ts';
import type { SandboxSettings } from './settings.ts';

export interface SandboxReport {
  readonly name: SandboxName;
  readonly works: boolean;
  /** The limits in force, or else what to install. */
  readonly detail: string;
  /** A limit that it cannot hold here, so that judgings and servers do not use it. */
  readonly gap?: string | undefined;
  readonly languages: readonly {
    readonly language: LanguageName;
    readonly lacks: string | undefined;
  }[];
}

/** The sandboxes that the settings allow, each looked for once and only when it is needed. */
export class Sandboxes {
  private readonly found = new Map<SandboxName, Promise<Found>>();
  private readonly refusals: string[] = [];
  /** `none` is never fallen back on. */
  private readonly allowed: readonly SandboxName[];

  constructor(
    private readonly settings: SandboxSettings,
    private readonly onNotice: (message: string) => void = () => undefined,
  ) {
    this.allowed = settings.choice === 'auto' ? ['bubblewrap', 'docker'] : [settings.choice];
  }

  /** The first that can run the bot. Throws a ServiceError that says what to install. */
  async choose({ runner, language }: Pick<Manifest, 'runner' | 'language'>): Promise<Sandbox> {
    const problems = [];
    for (const name of this.allowed.filter((each) => runner === 'process' || each === runner)) {
      const found = await this.find(name);
      if ('problem' in found) {
        problems.push(found.problem);
        continue;
      }
      const lack = await found.lacks(language);
      if (lack === undefined) return found;
      problems.push(`${name}: ${lack.problem}`);
    }
    if (problems.length === 0)
      throw new ServiceError(
        `a bot asks for the runner ${runner}, but --sandbox is ${this.settings.choice}`,
      );
    const unconfined =
      this.settings.choice === 'none' ? [] : ['Bots that you trust can run with --sandbox none'];
    throw new ServiceError(
      [`no sandbox here can run a bot in ${language}:`, ...problems, ...unconfined].join('\n  '),
    );
  }

  /**
   * What to install for a language, where a sandbox works but none has that language. Throws a
   * ServiceError if one has it, and it fails.
   */
  async lacksOnly(language: LanguageName): Promise<string | undefined> {
    const lacks: Lack[] = [];
    for (const name of this.allowed) {
      const found = await this.find(name);
      if ('problem' in found) continue;
      const lack = await found.lacks(language);
      if (lack === undefined) return undefined;
      lacks.push(lack);
    }
    const broken = lacks.find((lack) => lack.broken);
    if (broken) throw new ServiceError(`this machine cannot build ${language}: ${broken.problem}`);
    return lacks[0]?.problem;
  }

  report(): Promise<SandboxReport[]> {
    return Promise.all(
      this.allowed.map(async (name) => {
        const found = await this.find(name);
        if ('problem' in found) return { name, works: false, detail: found.problem, languages: [] };
        const languages = await Promise.all(
          LANGUAGES.map(async (language) => ({
            language,
            lacks: (await found.lacks(language))?.problem,
          })),
        );
        return { name, works: true, detail: found.description, gap: found.gap, languages };
      }),
    );
  }

  /**
   * Throws a ServiceError if the sandbox that was asked for by name does not work, or if there are
   * sandboxes and the settings are too strict for them all.
   */
  async capabilities(): Promise<Capability[]> {
    const reports = await this.report();
    const { choice } = this.settings;
    const failed = reports.find(({ name, works }) => name === choice && !works);
    if (failed) throw new ServiceError(`--sandbox is ${choice}, but ${failed.detail}`);
    const [refusal] = this.refusals;
    if (refusal !== undefined && !reports.some(({ works }) => works))
      throw new ServiceError(refusal);
    return reports.flatMap(({ name, languages }) =>
      languages
        .filter(({ lacks }) => lacks === undefined)
        .map(({ language }) => `${name}:${language}` as const),
    );
  }

  private find(name: SandboxName): Promise<Found> {
    const found = this.found.get(name) ?? this.search(name).then((each) => this.admit(each));
    this.found.set(name, found);
    return found;
  }

  private admit(found: Found): Found {
    if ('problem' in found || found.gap === undefined) return found;
    if (!this.settings.strict) return found;
    const problem = `judgings and servers do not play in ${found.name} here: ${found.gap}`;
    this.refusals.push(problem);
    return { problem };
  }

  private async search(name: SandboxName): Promise<Found> {
    switch (name) {
      case 'bubblewrap':
        return (await import('./bubblewrap/index.ts')).findBubblewrap(this.settings);
      case 'docker':
        return (await import('./docker/index.ts')).findDocker(this.settings, this.onNotice);
      case 'none':
        return (await import('./none.ts')).findNone();
    }
  }
}
