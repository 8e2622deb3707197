import type { Multipart } from '@fastify/multipart';
import {
  InputError,
  ParameterText,
  Text,
  messageOf,
  parseInput,
  type BotFile,
  type BotUpload,
  type Quotas,
} from '@ludus/contracts';
import { FileBudget, parseSettings, settingsIn, unwrapBot } from '@ludus/runners';
import type { FastifyRequest } from 'fastify';

/** The three characters that a form escapes in a file's name. */
const unescapeName = (name: string) => name.replace(/%(22|0D|0A)/g, decodeURIComponent);

async function readParts(parts: AsyncIterable<Multipart>, quotas: Quotas) {
  const budget = new FileBudget(quotas);
  const files: BotFile[] = [];
  const fields = new Map<string, string[]>();
  for await (const part of parts) {
    if (part.type === 'file') {
      budget.addFile();
      const chunks = [];
      for await (const chunk of part.file as AsyncIterable<Buffer>) {
        budget.addBytes(chunk.length);
        chunks.push(chunk);
      }
      files.push({ path: unescapeName(part.filename), bytes: Buffer.concat(chunks) });
    } else {
      const schema = /^parameters$/i.test(part.fieldname) ? ParameterText : Text;
      const value = parseInput(schema, part.value, `the field "${part.fieldname}"`);
      const values = fields.get(part.fieldname) ?? [];
      values.push(value);
      fields.set(part.fieldname, values);
    }
  }
  return { files, fields };
}

/**
 * Each file part is one of the bot's files, under its path, or else a lone archive. The other
 * parts are the game and the settings.
 */
export async function readUploadForm(request: FastifyRequest, quotas: Quotas): Promise<BotUpload> {
  if (!request.isMultipart()) throw new InputError('send the bot as multipart/form-data');
  const { files, fields } = await readParts(request.parts(), quotas).catch((error: unknown) => {
    // The rest is discarded, or the client would be stuck sending it.
    request.raw.unpipe().resume();
    throw error instanceof InputError
      ? error
      : new InputError(`the form cannot be read: ${messageOf(error)}`);
  });
  const updateBotOf = fields.get('updateBotOf');
  fields.delete('updateBotOf');
  const { game, url, ...others } = Object.fromEntries(
    [...fields].map(([name, values]) => [name, values.length > 1 ? values : values[0]]),
  );
  if (typeof game !== 'string') throw new InputError('the form needs one field "game"');
  const settings = parseSettings(others, 'the form');
  if (url !== undefined && url !== '') {
    if (typeof url === 'string' && files.length === 0)
      return { game, files, settings, url, updateBotOf };
    throw new InputError('the form may have files or one field "url", and no more');
  }
  if (files.length === 0) throw new InputError('the form has no file');
  const bot = await unwrapBot(files, settings, quotas);
  const name = settings.name ?? (await settingsIn(bot.files)).name ?? bot.name;
  return { game, files: bot.files, settings: { ...settings, name }, updateBotOf };
}
