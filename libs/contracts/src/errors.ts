import type * as z from 'zod';
import { explainIssue } from './issues.ts';

export const REFUSAL_STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  'too-often': 429,
} as const;
export type Refusal = keyof typeof REFUSAL_STATUS;

/** The caller can mend it. Exit status 2, or an HTTP status in the 400s. */
export class InputError extends Error {
  constructor(
    message: string,
    readonly refusal: Refusal = 'invalid',
  ) {
    super(message);
  }
}

/** For a promise's `catch`: these refusals are no failure here, and give nothing. */
export const nothingIf =
  (...refusals: Refusal[]) =>
  (error: unknown) => {
    if (error instanceof InputError && refusals.includes(error.refusal)) return undefined;
    throw error;
  };

/** The failures that other code tells apart. */
export const FAILURE_CODES = ['url-out-of-reach'] as const;
export type FailureCode = (typeof FAILURE_CODES)[number];

/** Ludus or a service that it needs has failed. Exit status 4, or HTTP 503. */
export class ServiceError extends Error {
  readonly code: FailureCode | undefined;

  /** Without a code of its own, it has that of its cause. */
  constructor(message: string, options?: ErrorOptions & { code?: FailureCode }) {
    super(message, options);
    this.code = options?.code ?? failureCodeOf(options?.cause);
  }
}

export const failureCodeOf = (error: unknown) =>
  error instanceof ServiceError ? error.code : undefined;

/** A refused connection is often an AggregateError, whose own message is empty. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** For messages, which must not repeat a password. */
export function withoutCredentials(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname === '/' ? '' : pathname}`;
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
