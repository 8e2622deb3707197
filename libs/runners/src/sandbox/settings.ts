import { InputError, LANGUAGES, SANDBOXES, type LanguageName } from '@ludus/contracts';
import { AllowedHosts, imageSetting } from '@ludus/programs';
import type { UrlSettings } from '../url/service.ts';

export const SANDBOX_CHOICES = ['auto', ...SANDBOXES] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];

export interface SandboxSettings {
  readonly choice: SandboxChoice;
  /** Docker images that replace the languages' own. */
  readonly images: Readonly<Partial<Record<LanguageName, string>>>;
  /** `off`, or a delegated cgroup v2 folder to use in place of the one that is found. */
  readonly cgroup: string | undefined;
  readonly build: { readonly cpuSeconds: number; readonly memoryMb: number };
  /** Where builds are kept between runs. */
  readonly buildFolder?: string | undefined;
  readonly urls: UrlSettings;
  /** For a judging or a server: a sandbox that cannot hold every limit is not used. */
  readonly strict?: boolean;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** A blank variable is as good as none. */
export const readerOf = (environment: Environment) => (name: string) => {
  const trimmed = environment[name]?.trim();
  return trimmed === '' ? undefined : trimmed;
};

export function parseCount(name: string, given: string): number {
  if (/^[1-9]\d{0,5}$/.test(given)) return Number(given);
  throw new InputError(`${name} must be a whole number above 0, not "${given}"`);
}

export function readSandboxSettings(environment: Environment): SandboxSettings {
  const text = readerOf(environment);
  const count = (name: string, usual: number) => parseCount(name, text(name) ?? String(usual));
  const wanted = text('LUDUS_SANDBOX')?.toLowerCase() ?? 'auto';
  const choice = SANDBOX_CHOICES.find((known) => known === wanted);
  if (!choice) throw new InputError(`LUDUS_SANDBOX must be one of ${SANDBOX_CHOICES.join(', ')}`);
  return {
    choice,
    images: Object.fromEntries(
      LANGUAGES.map((language) => [language, text(imageSetting(language)) ?? text('LUDUS_IMAGE')]),
    ),
    cgroup: text('LUDUS_CGROUP'),
    build: {
      cpuSeconds: count('LUDUS_BUILD_SECONDS', 120),
      memoryMb: count('LUDUS_BUILD_MB', 2048),
    },
    urls: {
      hosts: AllowedHosts.parse(text('LUDUS_URL_HOSTS') ?? ''),
      requests: count('LUDUS_URL_REQUESTS', 1),
    },
  };
}
