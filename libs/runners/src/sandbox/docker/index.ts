import { LANGUAGES, ServiceError, messageOf, type LanguageName } from '@ludus/contracts';
import { LANGUAGE_TABLE, imageSetting, type Image } from '@ludus/programs';
import { homedir } from 'node:os';
import { text } from 'node:stream/consumers';
import type { Cell, CellSpec, Found, Lack, Sandbox } from '../sandbox.ts';
import type { SandboxSettings } from '../settings.ts';
import { openContainer, sweepContainers, type CellImage } from './container.ts';
import { listEndpoints, type Endpoint } from './endpoints.ts';
import { connect, describeEngine, statusOf, wordsOf, type Engine } from './engine.ts';
import { Images } from './images.ts';

/** Prints each of its arguments that is a program on the PATH. */
const LIST_PROGRAMS =
  'for my $name (@ARGV) { print "$name\\n" if grep { -x "$_/$name" } split /:/, $ENV{PATH} }';

const NO_PIDS_LIMIT =
  'the engine has no pids limit, so a bot that forks without end can stall the machine. Use one with cgroups: as root, or rootless on cgroup v2';

class MissingProgram extends Error {}

const programsFor = (language: LanguageName) => [
  'perl',
  ...LANGUAGE_TABLE[language].toolchain.programs,
];

export class DockerSandbox implements Sandbox {
  readonly name = 'docker';
  readonly description: string;
  readonly gap: string | undefined;
  private readonly images: Images;
  /** By id, so that a run keeps its toolchain when a tag moves. */
  private readonly prepared = new Map<LanguageName, CellImage>();
  private readonly programsByImage = new Map<string, Promise<string[]>>();

  constructor(
    private readonly engine: Engine,
    private readonly replacements: SandboxSettings['images'],
    private readonly onNotice: (message: string) => void,
  ) {
    this.description = describeEngine(engine);
    this.gap = engine.info.PidsLimit ? undefined : NO_PIDS_LIMIT;
    this.images = new Images(engine.docker, onNotice);
  }

  async lacks(language: LanguageName): Promise<Lack | undefined> {
    const replacement = this.replacements[language];
    if (replacement === undefined || this.prepared.has(language)) return undefined;
    try {
      const image = await this.images.find(replacement);
      if (image) await this.checkPrograms(language, image);
      return undefined;
    } catch (error) {
      return { problem: this.explain(language, error), broken: !(error instanceof MissingProgram) };
    }
  }

  async prepare(language: LanguageName, signal: AbortSignal): Promise<string> {
    try {
      let image = this.prepared.get(language);
      if (!image) {
        image = await this.images.get(this.imageFor(language), signal);
        if (this.replacements[language] !== undefined) await this.checkPrograms(language, image);
        if (this.prepared.size === 0 && this.gap) this.onNotice(`Docker: ${this.gap}.`);
        this.prepared.set(language, image);
      }
      return image.id;
    } catch (error) {
      signal.throwIfAborted();
      throw new ServiceError(`Docker: ${this.explain(language, error)}`);
    }
  }

  async open(spec: CellSpec): Promise<Cell> {
    const { language } = spec;
    try {
      return await this.start(spec).catch((error: unknown) => {
        if (statusOf(error) !== 404) throw error;
        // The image has been removed since, as by `docker system prune`.
        this.prepared.delete(language);
        return this.start(spec);
      });
    } catch (error) {
      if (error instanceof ServiceError) throw error;
      const { name } = this.imageFor(language);
      throw new ServiceError(`Docker cannot start a sandbox from ${name}: ${wordsOf(error)}`);
    }
  }

  private async start(spec: CellSpec): Promise<Cell> {
    const image = this.prepared.get(spec.language);
    if (image) return openContainer(this.engine, image, spec);
    await this.prepare(spec.language, new AbortController().signal);
    return this.start(spec);
  }

  private imageFor(language: LanguageName): Image {
    const name = this.replacements[language];
    return name === undefined ? LANGUAGE_TABLE[language].image : { name };
  }

  private explain(language: LanguageName, error: unknown): string {
    const { name } = this.imageFor(language);
    const why = wordsOf(error).replace(/\.$/, '');
    return `the image ${name} cannot run ${language}: ${why}. ${imageSetting(language)} chooses another`;
  }

  /** So that a user's image with no compiler is not taken for a bot that does not build. */
  private async checkPrograms(language: LanguageName, image: CellImage): Promise<void> {
    const listing = this.programsByImage.get(image.id) ?? this.listPrograms(image);
    this.programsByImage.set(image.id, listing);
    const present = await listing.catch((error: unknown) => {
      this.programsByImage.delete(image.id);
      throw error;
    });
    const missing = programsFor(language).filter((program) => !present.includes(program));
    if (missing.includes('perl'))
      throw new Error('it has no perl, which supervises the bot (add the package perl-base)');
    if (missing.length > 0) throw new MissingProgram(`it has no ${missing.join(' and no ')}`);
  }

  private async listPrograms(image: CellImage): Promise<string[]> {
    let cell: Cell;
    try {
      cell = await openContainer(this.engine, image, {
        files: [],
        memoryMb: 32,
        threads: 1,
        scratchMb: 1,
        command: ['perl', '-e', LIST_PROGRAMS, ...new Set(LANGUAGES.flatMap(programsFor))],
      });
    } catch (error) {
      if (/perl.*(not found|no such file)/i.test(wordsOf(error))) return [];
      throw error;
    }
    const listed = await text(cell.output);
    const { complaint } = await cell.close();
    if (listed === '') throw new Error(`its perl does not run: ${complaint.trim()}`);
    return listed.split('\n');
  }
}

export async function findDocker(
  { images }: SandboxSettings,
  onNotice: (message: string) => void,
): Promise<Found> {
  let endpoints: Endpoint[];
  try {
    endpoints = listEndpoints(process.env, homedir());
  } catch (error) {
    return { problem: messageOf(error) };
  }
  const engine = await connect(endpoints);
  if ('problem' in engine) return engine;
  try {
    await sweepContainers(engine);
  } catch (error) {
    return { problem: `Docker does not list its containers: ${wordsOf(error)}` };
  }
  return new DockerSandbox(engine, images, onNotice);
}
