import { Busboy } from '@fastify/busboy';
import {
  InputError,
  Origin,
  ParameterText,
  Text,
  enforceQuota,
  messageOf,
  parseInput,
  type BotFile,
  type BotUpload,
  type Quotas,
} from '@ludus/contracts';
import { FileBudget, parseSettings, settingsIn, unwrapBot } from '@ludus/programs';
import { on } from 'node:events';
import { pipeline, type Readable } from 'node:stream';
import * as z from 'zod';

const MAX_FIELD_BYTES = 64 * 1024;

export const OriginFields = Origin.extend({
  modified: z
    .enum(['true', 'false'])
    .optional()
    .describe('Whether its files differ from the commit'),
});

export interface Form {
  readonly contentType: string;
  readonly size: number;
  readonly body: Readable;
}

type Part = { name: string; value: string } | { filename: string; file: Readable };

/** The three characters that a form escapes in a file's name. */
export const unescapeName = (name: string) => name.replace(/%(22|0D|0A)/g, decodeURIComponent);

export function partsOf({ contentType, body }: Form): AsyncIterable<[Part]> {
  const parser = new Busboy({
    headers: { 'content-type': contentType },
    preservePath: true,
    limits: { fieldSize: MAX_FIELD_BYTES },
  });
  // The parser reports each failure of a file as its own too.
  const ignore = () => undefined;
  parser.on('field', (name, value) => parser.emit('part', { name, value }));
  parser.on('file', (_name, file, filename) =>
    parser.emit('part', { filename, file: file.on('error', ignore) }),
  );
  pipeline(body, parser, ignore);
  return on(parser, 'part', { close: ['finish'] }) as AsyncIterable<[Part]>;
}

async function readParts(form: Form, quotas: Quotas) {
  const budget = new FileBudget(quotas);
  const files: BotFile[] = [];
  const fields = new Map<string, string[]>();
  // The files lie in it one after another, so that none has to be joined from its chunks.
  const memory = Buffer.alloc(form.size);
  let [filled, fieldBytes] = [0, 0];
  for await (const [part] of partsOf(form)) {
    if ('file' in part) {
      budget.addFile();
      const start = filled;
      for await (const chunk of part.file as AsyncIterable<Buffer>) {
        budget.addBytes(chunk.length);
        filled += chunk.copy(memory, filled);
      }
      files.push({ path: unescapeName(part.filename), bytes: memory.subarray(start, filled) });
    } else {
      const { name, value } = part;
      enforceQuota(quotas, 'manifestKb', (fieldBytes += name.length + value.length + 1) / 1024);
      const schema = /^parameters$/i.test(name) ? ParameterText : Text;
      const values = fields.get(name) ?? [];
      values.push(parseInput(schema, value, `the field "${name}"`));
      fields.set(name, values);
    }
  }
  return { files, fields };
}

export const readFormFiles = (form: Form, quotas: Quotas) =>
  readParts(form, quotas).catch((error: unknown) => {
    throw error instanceof InputError
      ? error
      : new InputError(`the form cannot be read: ${messageOf(error)}`);
  });

/** Takes them out of the fields. An empty one is as good as none. */
function takeOrigin(fields: Map<string, string[]>): Origin | undefined {
  const given = Object.keys(OriginFields.shape).flatMap((name) => {
    const value = fields.get(name)?.at(-1);
    fields.delete(name);
    return value ? [[name, value] as const] : [];
  });
  if (given.length === 0) return undefined;
  const { modified, ...origin } = parseInput(OriginFields, Object.fromEntries(given), 'the form');
  if (origin.commit === undefined && (origin.branch ?? modified) !== undefined)
    throw new InputError('the form needs a "commit" beside "branch" or "modified"');
  return { ...origin, ...(modified === 'true' && { modified: true }) };
}

/**
 * Each file part is one of the bot's files, under its path, or else a lone archive. The other
 * parts are the game, the settings and the origin.
 */
export async function readUploadForm(form: Form, quotas: Quotas): Promise<BotUpload> {
  const { files, fields } = await readFormFiles(form, quotas);
  const updateBotOf = fields.get('updateBotOf');
  fields.delete('updateBotOf');
  const origin = takeOrigin(fields);
  const { game, url, ...others } = Object.fromEntries(
    [...fields].map(([name, values]) => [name, values.length > 1 ? values : values[0]]),
  );
  if (typeof game !== 'string') throw new InputError('the form needs one field "game"');
  const upload = { game, files, settings: parseSettings(others, 'the form'), updateBotOf, origin };
  if (url !== undefined && url !== '') {
    if (typeof url === 'string' && files.length === 0) return { ...upload, url };
    throw new InputError('the form may have files or one field "url", and no more');
  }
  if (files.length === 0) throw new InputError('the form has no file');
  const { settings } = upload;
  const bot = await unwrapBot(files, settings, quotas);
  const name = settings.name ?? (await settingsIn(bot.files)).name ?? bot.name;
  return { ...upload, files: bot.files, settings: { ...settings, name } };
}
