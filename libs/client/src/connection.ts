import {
  API_PREFIX,
  InputError,
  MembersBot,
  MembersBotError,
  NDJSON_TYPE,
  Problem,
  REFUSAL_STATUS,
  ServiceError,
  decodeText,
  messageOf,
  withoutCredentials,
  type Refusal,
} from '@ludus/contracts';

const TIMEOUT_MS = 10_000;
/** For requests that carry a whole bot, or wait for the digest of millions of matches. */
const PATIENT_TIMEOUT_MS = 300_000;
const MOST_WAITS = 12;
const LONGEST_WAIT_S = 60;

export interface Request {
  readonly method?: 'POST' | 'DELETE';
  readonly query?: Readonly<Record<string, string | number | boolean | string[] | undefined>>;
  /** JSON, unless it is a form, or a stream of NDJSON. */
  readonly body?: object;
  readonly headers?: Readonly<Record<string, string>>;
  readonly patient?: boolean;
}

/** Carries requests to a server, and turns every way in which they fail into one of our two errors. */
export class Connection {
  constructor(
    private readonly server: string,
    private readonly token: string | undefined,
  ) {}

  async json<Value>(path: readonly string[], request: Request = {}): Promise<Value> {
    const bytes = await this.bytes(path, request);
    try {
      return JSON.parse(decodeText(bytes)) as Value;
    } catch {
      throw this.failure('its answer is not JSON, so it may not be a Ludus server');
    }
  }

  /** A `signal` takes the place of the time limit. */
  async bytes(
    path: readonly string[],
    request: Request = {},
    signal?: AbortSignal,
  ): Promise<Uint8Array> {
    let response: Response;
    let bytes: Uint8Array;
    try {
      response = await this.send(path, request, signal);
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      throw this.failure(messageOf((error as Error).cause ?? error));
    }
    if (!response.ok) throw this.refusal(response, decodeText(bytes));
    return bytes;
  }

  /** For a request whose answer has no body. */
  async call(path: readonly string[], request: Request): Promise<void> {
    await this.bytes(path, request);
  }

  /** A body that stays open until the server ends it or `signal` is aborted. */
  async text(
    path: readonly string[],
    signal: AbortSignal,
    request: Request = {},
  ): Promise<ReadableStream<string>> {
    const response = await this.send(path, request, signal);
    if (!response.ok || !response.body) throw this.refusal(response, await response.text());
    return response.body.pipeThrough(new TextDecoderStream());
  }

  /** A request that came too often was not carried out, so it is sent again. A stream cannot be. */
  private async send(
    path: readonly string[],
    request: Request,
    signal?: AbortSignal,
  ): Promise<Response> {
    const mayRepeat = !request.body || !(Symbol.asyncIterator in request.body);
    for (let waits = 0; ; waits++) {
      const response = await this.sendOnce(path, request, signal);
      if (response.status !== 429 || !mayRepeat || waits === MOST_WAITS) return response;
      await response.arrayBuffer();
      // A proxy may give a date, or nothing.
      const seconds = Math.min(Number(response.headers.get('retry-after')) || 1, LONGEST_WAIT_S);
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    }
  }

  private sendOnce(
    path: readonly string[],
    { method, query = {}, body, headers, patient }: Request,
    signal = AbortSignal.timeout(patient ? PATIENT_TIMEOUT_MS : TIMEOUT_MS),
  ): Promise<Response> {
    const url = new URL(
      [this.server.replace(/\/+$/, ''), API_PREFIX, ...path.map(encodeURIComponent)].join('/'),
    );
    for (const [name, value] of Object.entries(query)) {
      for (const each of [value ?? []].flat()) url.searchParams.append(name, String(each));
    }
    const isStream = body !== undefined && Symbol.asyncIterator in body;
    const isJson = body !== undefined && !isStream && !(body instanceof FormData);
    return fetch(url, {
      method,
      headers: {
        ...headers,
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(isJson && { 'content-type': 'application/json' }),
        ...(isStream && { 'content-type': NDJSON_TYPE }),
      },
      body: isJson ? JSON.stringify(body) : (body as RequestInit['body']),
      // To follow a redirect, fetch would keep a copy of the whole stream.
      ...(isStream && { duplex: 'half', redirect: 'error' }),
      signal,
    });
  }

  private refusal({ status, headers }: Response, text: string): Error {
    if (!headers.get('content-type')?.startsWith('application/problem+json')) {
      return this.failure(`it answered ${status}, and not as a Ludus server would`);
    }
    const { detail, membersBot } = Problem.extend({ membersBot: MembersBot.optional() }).parse(
      JSON.parse(text),
    );
    if (membersBot) return new MembersBotError(membersBot);
    if (status >= 500) return this.failure(detail);
    const refusal = (Object.keys(REFUSAL_STATUS) as Refusal[]).find(
      (name) => REFUSAL_STATUS[name] === status,
    );
    return new InputError(
      refusal === 'unauthorized' ? `${detail}; give it in LUDUS_TOKEN` : detail,
      refusal,
    );
  }

  private failure(reason: string): ServiceError {
    return new ServiceError(
      `cannot use the server at ${withoutCredentials(this.server)}: ${reason}`,
    );
  }
}
