import type { Image } from '@ludus/programs';
import type Docker from 'dockerode';
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import * as z from 'zod';
import { SharedWork } from '../../waiting.ts';
import type { CellImage } from './container.ts';
import { statusOf, wordsOf } from './engine.ts';

const progressSchema = z.object({
  stream: z.string().optional(),
  errorDetail: z.object({ message: z.string().optional() }).optional(),
  /** Deprecated in version 1.48 of the API, so an engine may leave it out. */
  error: z.string().optional(),
});

/** A pull or a build that fails still has the status 200, and says so only in its last line. */
async function follow(progress: NodeJS.ReadableStream): Promise<void> {
  const steps = (await text(progress))
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => progressSchema.parse(JSON.parse(line)));
  const [failure] = steps.flatMap(({ errorDetail, error }) => errorDetail?.message ?? error ?? []);
  if (failure === undefined) return;
  const output = steps.map(({ stream = '' }) => stream).join('');
  throw new Error(`${output.slice(-1000)}${failure}`);
}

/** Gets images into one engine: pulled if it lacks them, and built on if they have extra lines. */
export class Images {
  private readonly fetches = new SharedWork<CellImage>();

  constructor(
    private readonly docker: Docker,
    private readonly onNotice: (message: string) => void,
  ) {}

  /** Only if the engine has it. */
  async find(name: string): Promise<CellImage | undefined> {
    // The name becomes part of a URL's path.
    if (!/^\w[\w.:@/-]*$/.test(name) || name.includes('..'))
      throw new Error('that is not the name of an image');
    try {
      const { Id, Config } = await this.docker.getImage(name).inspect();
      const { Volumes } = (Config as Partial<typeof Config> | null) ?? {};
      return { id: Id, volumes: Object.keys(Volumes ?? {}) };
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }

  get(image: Image, signal: AbortSignal): Promise<CellImage> {
    const key = `${image.name}\n${image.extra ?? ''}`;
    return this.fetches.join(key, signal, (stop) => this.fetch(image, stop));
  }

  private async fetch({ name, extra }: Image, abortSignal: AbortSignal): Promise<CellImage> {
    const base = await this.findOr(name, 'it could not be pulled', () => {
      this.onNotice(`Pulling the Docker image ${name}. This happens once.`);
      return this.docker.pull(name, { abortSignal });
    });
    if (extra === undefined) return base;

    // By the base's id, so that a newer base is built on afresh.
    const dockerfile = `FROM ${base.id}\n${extra}\n`;
    const tag = `ludus-extended:${createHash('sha256').update(dockerfile).digest('hex').slice(0, 16)}`;
    return this.findOr(tag, 'it could not be extended', () => {
      this.onNotice(`Extending the Docker image ${name} (${extra}). This happens once.`);
      const context = pack();
      context.entry({ name: 'Dockerfile' }, dockerfile);
      context.finalize();
      return this.docker.buildImage(Readable.from(context), { t: tag, forcerm: true, abortSignal });
    });
  }

  private async findOr(
    name: string,
    failure: string,
    make: () => Promise<NodeJS.ReadableStream>,
  ): Promise<CellImage> {
    const present = await this.find(name);
    if (present) return present;
    try {
      await follow(await make());
    } catch (error) {
      throw new Error(`${failure}: ${wordsOf(error)}`, { cause: error });
    }
    const made = await this.find(name);
    if (!made) throw new Error(`${failure}: the engine stopped part of the way`);
    return made;
  }
}
