// What a schema finds wrong, in words that go on from the name of the field.

import type * as z from 'zod';
import { InputError } from './errors.ts';

const TYPES: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const UNITS: Partial<Record<string, readonly [string, string]>> = {
  string: ['character', 'characters'],
  array: ['entry', 'entries'],
};

function describeBound(origin: string, relation: string, bound: number | bigint): string {
  const amount = `${relation} ${bound.toLocaleString('en', { maximumFractionDigits: 20 })}`;
  const unit = UNITS[origin]?.[bound === 1 ? 0 : 1];
  return unit ? `must have ${amount} ${unit}` : `must be ${amount}`;
}

/** For zod's `error` option. A schema's own message comes first, and zod words whatever this leaves. */
export function explainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'too_big': {
      const relation = issue.inclusive === false ? 'less than' : 'at most';
      return describeBound(issue.origin, relation, issue.maximum);
    }
    case 'too_small': {
      if (issue.origin in UNITS && issue.minimum === 1) return 'cannot be empty';
      const relation = issue.inclusive === false ? 'more than' : 'at least';
      return describeBound(issue.origin, relation, issue.minimum);
    }
    case 'invalid_type':
      return issue.input === undefined
        ? 'is missing'
        : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value': {
      const values = issue.values.map(String).join(', ');
      return issue.values.length === 1 ? `must be ${values}` : `must be one of ${values}`;
    }
    default:
      return undefined;
  }
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export function describeIssues(issues: readonly Issue[]): string {
  return issues
    .slice(0, 3)
    .map(({ path = [], message }) => {
      const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
      return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
    })
    .join('; ');
}

export function parseInput<Value>(schema: z.ZodType<Value>, input: unknown, what: string): Value {
  const parsed = schema.safeParse(input, { error: explainIssue });
  if (!parsed.success) throw new InputError(`${what}: ${describeIssues(parsed.error.issues)}`);
  return parsed.data;
}
