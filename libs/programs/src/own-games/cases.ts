// Input files that take the place of seeds in a game for one. They are stored and sent by hash, as a bot is.

import { InputError, decodeText, messageOf, type BotFile, type Cases } from '@ludus/contracts';
import { decode, encode } from '@msgpack/msgpack';
import { hash } from 'node:crypto';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { textOf, withoutExtension } from '../bots/files.ts';
import { hashPackage } from '../bots/package.ts';

const CASES_FORMAT = 1;
export const CASE_LIMITS = { count: 10_000, eachMb: 1, allMb: 100 };

const Case = z.object({ name: z.string(), text: z.string() });
export type Case = z.infer<typeof Case>;

const StoredCases = z.object({ casesFormat: z.literal(CASES_FORMAT), cases: z.array(Case) });

export interface PackedCases extends Cases {
  readonly bytes: Uint8Array;
}

function enforceLimits(cases: readonly { name: string; bytes: number }[]): void {
  const { count, eachMb, allMb } = CASE_LIMITS;
  const tooLarge = (problem: string) => new InputError(problem, 'too-large');
  if (cases.length === 0) throw new InputError('there are no cases');
  if (cases.length > count)
    throw tooLarge(`there may be at most ${count.toLocaleString('en')} cases`);
  const large = cases.find(({ bytes }) => bytes > eachMb * 2 ** 20);
  if (large) throw tooLarge(`the case "${large.name}" is larger than ${eachMb} MB`);
  if (cases.reduce((sum, { bytes }) => sum + bytes, 0) > allMb * 2 ** 20)
    throw tooLarge(`the cases may take at most ${allMb} MB together`);
}

const withLineEnds = (text: string) => text.replaceAll('\r\n', '\n').replace(/(?<!\n)$/, '\n');

function checkCases(cases: readonly Case[]): void {
  enforceLimits(cases.map(({ name, text }) => ({ name, bytes: Buffer.byteLength(text) })));
  const binary = cases.find(({ text }) => text.includes('\0'));
  if (binary) throw new InputError(`the case "${binary.name}" is not text`);
}

/**
 * In the order of their digests, since a folder's own order often runs from small to large, and a test may stop
 * early. Files with the same text are one case, as a repeat is no new sample.
 */
export function packCases(given: readonly Case[]): PackedCases {
  const byDigest = new Map<string, Case>();
  for (const { name, text: saved } of given.toSorted((one, other) =>
    one.name < other.name ? 1 : -1,
  )) {
    const text = withLineEnds(saved);
    byDigest.set(hash('sha256', text), { name, text });
  }
  const cases = [...byDigest]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([, each]) => each);
  checkCases(cases);
  const bytes = encode({ casesFormat: CASES_FORMAT, cases });
  return { hash: hashPackage(bytes), count: cases.length, bytes };
}

/** Every file in the folder and below it, but for hidden ones and a README. Sizes are checked before any is read. */
export function readCases(folder: string): PackedCases {
  try {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => !/(^|\/)(\.|__MACOSX|readme\b|desktop\.ini$|thumbs\.db$)/i.test(name))
      .map((name) => ({ name, stats: statSync(path.join(folder, name)) }))
      .filter(({ stats }) => stats.isFile());
    enforceLimits(files.map(({ name, stats }) => ({ name, bytes: stats.size })));
    const read = (name: string) => decodeText(readFileSync(path.join(folder, name)));
    return packCases(files.map(({ name }) => ({ name: withoutExtension(name), text: read(name) })));
  } catch (error) {
    const code = error instanceof InputError ? error.code : undefined;
    throw new InputError(`cannot read the cases in ${folder}: ${messageOf(error)}`, code);
  }
}

export function unpackCases(bytes: Uint8Array): Case[] {
  let cases;
  try {
    ({ cases } = StoredCases.parse(decode(bytes)));
  } catch {
    throw new InputError('that is not a set of cases as this version of Ludus packs one');
  }
  checkCases(cases);
  return cases;
}

/** The path of a file that is a copy of one of these cases, or the CodinGame test that one was read from. */
export function findCaseAmong(files: readonly BotFile[], packed: Uint8Array): string | undefined {
  const cases = unpackCases(packed);
  const texts = new Set(cases.map(({ text }) => text).filter((text) => text.trim() !== ''));
  const tests = new Set(cases.map(({ name }) => `config/${name}.json`));
  return files.find((file) => tests.has(file.path) || texts.has(withLineEnds(textOf(file))))?.path;
}
