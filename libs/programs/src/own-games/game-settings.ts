// game.yaml, as people type it. docs/reference/referees.md lists its keys.

import {
  BotSettings,
  InputError,
  Limits,
  REFEREE_PROTOCOLS,
  SHARES,
  decodeText,
  parseInput,
} from '@ludus/contracts';
import { BEST_SCORES } from '@ludus/match';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { parseYamlKeys } from '../bots/settings.ts';

const Word = z.string().trim().toLowerCase();
const Flag = Word.pipe(z.stringbool());
const Whole = z
  .string()
  .regex(/^\s*[+-]?\d+\s*$/, 'must be a whole number')
  .transform(Number);

/** An object whose keys may be in any letter case, and in which an empty value is as good as none. */
function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  const spelled = (key: string) =>
    known.find((name) => name.toLowerCase() === key.toLowerCase().replace(/[\s_-]/g, '')) ?? key;
  const respell = (given: unknown) =>
    typeof given === 'object' && given !== null && !Array.isArray(given)
      ? Object.fromEntries(
          Object.entries(given).flatMap(([key, value]: [string, unknown]) =>
            value === '' ? [] : [[spelled(key), value]],
          ),
        )
      : given;
  const error = (issue: z.core.$ZodRawIssue) =>
    issue.code === 'unrecognized_keys'
      ? `"${issue.keys.join('", "')}" is not a setting (these are: ${known.join(', ')})`
      : undefined;
  return z.preprocess(respell, z.strictObject(shape, { error }));
}

const Seats = z.preprocess(
  (given) => {
    if (typeof given !== 'string') return given;
    const [, min = given, max = min] = /^(.+?)\s*[-–]\s*(.+)$/.exec(given) ?? [];
    return { min, max };
  },
  section({ min: Whole, max: Whole }),
);

const Option = section({
  summary: z.string().optional(),
  min: Whole.optional(),
  max: Whole.optional(),
  choices: z.array(z.string()).optional(),
  default: z.string(),
}).transform(({ default: value, choices, ...rest }) => {
  if (choices) return { kind: 'choice', ...rest, choices, default: value };
  if (/^(true|false)$/i.test(value))
    return { kind: 'boolean', ...rest, default: Flag.parse(value) };
  return { kind: 'integer', ...rest, default: Whole.safeParse(value).data ?? value };
});

export const GameSettings = section({
  name: Word.optional(),
  summary: z.string().optional(),
  referee: Word.pipe(z.enum(REFEREE_PROTOCOLS)).optional(),
  seats: Seats.optional(),
  secrets: Flag.optional(),
  seeded: Flag.optional(),
  best: Word.pipe(z.enum(BEST_SCORES)).optional(),
  cases: z.string().optional(),
  share: Word.pipe(z.enum(SHARES)).optional(),
  criterion: z.string().optional(),
  league: Whole.optional(),
  options: z.record(z.string(), Option).optional(),
  defaults: section({ moveMs: Whole.optional(), memoryMb: Whole.optional() }).optional(),
  limits: section({
    turns: Whole.optional(),
    callMs: Whole.optional(),
    memoryMb: Whole.pipe(Limits.shape.memoryMb).optional(),
  }).optional(),
  ...BotSettings.pick({ language: true, runner: true, files: true, build: true, run: true }).shape,
});
export type GameSettings = z.infer<typeof GameSettings>;

export const isGameSettings = (file: string) => /^game\.ya?ml$/i.test(path.basename(file));

export async function readGameSettings(file: string): Promise<GameSettings> {
  const [name, text] = [path.basename(file), decodeText(readFileSync(file))];
  if (/^run\s*:\s*[{%]/im.test(text))
    throw new InputError(`${name}: a "run" that begins with a placeholder must be in quotes`);
  return parseInput(GameSettings, await parseYamlKeys(text, name), name);
}
