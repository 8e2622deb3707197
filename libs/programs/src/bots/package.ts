import {
  InputError,
  Manifest,
  ServiceError,
  readQuotas,
  type BotFile,
  type BotSettings,
  type Quotas,
} from '@ludus/contracts';
import type { BuiltinBot, GameFacts } from '@ludus/games';
import { dialectsOf } from '@ludus/match';
import { decode, encode } from '@msgpack/msgpack';
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { readEngineOptions } from './engine-options.ts';
import { canonicalFiles, type BotPackage } from './files.ts';
import { detectManifest } from './manifest.ts';
import { readParameters } from './parameters.ts';
import { compileProgram } from './program.ts';
import { dialectOfBot } from './protocol-choice.ts';
import { settingsIn } from './settings.ts';
import { unwrapBot } from './unwrap.ts';

const PACKAGE_FORMAT = 1;
const FILE_HEADER_BYTES = 32;

export interface PackedBot extends BotPackage {
  readonly bytes: Uint8Array;
  readonly hash: string;
}

const StoredPackage = z.object({
  format: z.literal(PACKAGE_FORMAT),
  manifest: Manifest,
  files: z.array(z.object({ path: z.string(), bytes: z.instanceof(Uint8Array) })),
});

export function hashPackage(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function seal({ manifest, files }: BotPackage): PackedBot {
  // With too little room, the encoder would copy everything into a buffer of twice the size.
  const initialBufferSize = files.reduce(
    (sum, { path, bytes }) => sum + bytes.length + Buffer.byteLength(path) + FILE_HEADER_BYTES,
    Buffer.byteLength(JSON.stringify(manifest)) + 1024,
  );
  const content = { format: PACKAGE_FORMAT, manifest, files };
  const bytes = encode(content, { sortKeys: true, initialBufferSize });
  return { manifest, files, bytes, hash: hashPackage(bytes) };
}

/** Refuses a bot that is not recognised, or an isolate's that does not parse. None of its code runs. */
export async function packBot(
  game: GameFacts,
  given: readonly BotFile[],
  overrides: BotSettings,
  quotas: Quotas = readQuotas({}),
): Promise<PackedBot> {
  const { files } = await unwrapBot(given, overrides, quotas);
  if (files.length === 0) throw new InputError('it has no files');
  const own = await settingsIn(files);
  const detected = detectManifest(game, files, { ...own, ...overrides });
  const manifest = {
    ...detected,
    ...readEngineOptions(game, detected, own.options, overrides.options),
    ...(await readParameters(own.parameters, overrides.parameters)),
  };
  if (manifest.runner === 'isolate') await compileProgram(game, { manifest, files });
  const named = overrides.dialect ?? own.dialect;
  const dialect = dialectOfBot(game, { manifest, files }, named);
  const whole = { ...manifest, ...(dialect && { dialect }) };
  // Finding the original dialect changes nothing in how a bot is run, so it leaves the hash alone.
  const isImplied = named === undefined && dialect === dialectsOf(game.rules.options)[0];
  return { ...seal({ manifest: isImplied ? manifest : whole, files }), manifest: whole };
}

export function packBuiltin(game: GameFacts, { file, source, imports }: BuiltinBot): PackedBot {
  const given = Object.entries({ [file]: source, ...imports }).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
  }));
  // Exported, it would otherwise be taken for a process.
  if (game.protocols[0].transport.kind === 'lines')
    given.push({
      path: 'bot.yaml',
      bytes: Buffer.from(`runner: isolate\n${imports ? `files: ${file}\n` : ''}`),
    });
  const files = canonicalFiles(given);
  const settings = { runner: 'isolate', ...(imports && { files: file }) } as const;
  return seal({ manifest: detectManifest(game, files, settings), files });
}

export function unpackBot(bytes: Uint8Array): BotPackage {
  const parsed = StoredPackage.safeParse(decode(bytes));
  if (!parsed.success)
    throw new ServiceError('a bot was stored by a newer Ludus; upgrade this one');
  return parsed.data;
}

/** Says which bot an input error is about. */
export async function aboutBot<Value>(
  name: string,
  work: () => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError)
      throw new InputError(`bot "${name}": ${error.message}`, error.code);
    throw error;
  }
}
