// The package publishes the two errors with their types, so this module imports nothing.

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
    readonly code: Refusal = 'invalid',
  ) {
    super(message);
  }
}

/** For a promise's `catch`: these refusals are no failure here, and give nothing. */
export const nothingIf =
  (...refusals: Refusal[]) =>
  (error: unknown) => {
    if (error instanceof InputError && refusals.includes(error.code)) return undefined;
    throw error;
  };

/** The failures that a worker's report tells apart. */
export const FAILURE_CODES = ['url-out-of-reach', 'starved'] as const;
export type FailureCode = (typeof FAILURE_CODES)[number];

/** Ludus or a service that it needs has failed. Exit status 4, or HTTP 503. */
export class ServiceError extends Error {
  /** `stopped`: an evaluation could not go on, and can be resumed. */
  readonly code: FailureCode | 'stopped' | 'failed';

  /** Without a code of its own, it has that of its cause. */
  constructor(message: string, options?: ErrorOptions & { code?: FailureCode | 'stopped' }) {
    super(message, options);
    this.code = options?.code ?? failureCodeOf(options?.cause) ?? 'failed';
  }
}

export const failureCodeOf = (error: unknown) =>
  FAILURE_CODES.find((code) => error instanceof ServiceError && error.code === code);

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
