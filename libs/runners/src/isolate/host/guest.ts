import type { Adapter, createRandom as CreateRandom } from '@ludus/match';

/**
 * Answers with the bare reply in the common case. Otherwise it joins a zero byte, a tag and a text. The tags:
 * `r` a reply, `t` thrown (message, a zero byte, stack), `m` a missing entry point. The first call sets the
 * match up; one with no message hands over what is left of the log.
 */
export type Dispatch = (
  message?: string,
  seed?: number,
  stream?: number,
  /** As JSON. */
  parameters?: string,
  clock?: Clock,
  keepLog?: (text: string) => void,
) => string;

/**
 * Runs in each fresh context before the bot does, from its source text, so it may refer to nothing
 * outside itself. A bot that tampers with what this uses spoils only its own answers.
 */
export function guest(
  createRandom: typeof CreateRandom,
  installClock: typeof followClock,
  adapter: Adapter,
  namesTemporal: boolean,
  maxLogLength: number,
  maxReplyLength: number,
): Dispatch {
  const { apply, construct } = Reflect;
  const { stringify } = JSON;
  const globals = globalThis as Partial<Record<string, unknown>>;
  const { slice, indexOf } = String.prototype as {
    slice: (start: number, end?: number) => string;
    indexOf: (text: string, from: number) => number;
  };
  const toText = String;
  const BaseError = Error;
  const head = (text: string, length: number) => apply(slice, text, [0, length]);
  const tail = (text: string, length: number) => apply(slice, text, [-length]);
  const find = (text: string, part: string, from = 0) => apply(indexOf, text, [part, from]);

  // The log is kept outside, where it outlives the isolate. That takes fifty times as long as to add
  // a line here, so a call's further lines go in bundles.
  const SINGLE_LINES = 256;
  const BUNDLED_LINES = 64;
  const ATTRIBUTES = { longestLine: 400, atOnce: 2 ** 16 };
  let keepLog: ((text: string) => void) | undefined;
  let readClock: Clock | undefined;
  let log = '';
  let lines = 0;
  let missing = '';
  let handle: ((message: string) => string | undefined) | undefined;

  function inspect(value: unknown): string {
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'function') return '[function]';
    if (value instanceof BaseError || (typeof value !== 'object' && typeof value !== 'string')) {
      return toText(value);
    }
    try {
      return toText(stringify(value));
    } catch {
      return '[object]';
    }
  }

  /** The end of the log, after the lines before it that may be attributes. The host reads those, and drops them. */
  function cutLog(): string {
    const start = log.length - maxLogLength;
    let kept = '';
    for (let at = find(log, 'DATA'); at >= 0;) {
      const first = log[at - 1] === '[' ? at - 1 : at - 2;
      const end = find(log, '\n', at) + 1;
      if (first >= start) break;
      const startsLine = log[first] === '[' && (first === 0 || log[first - 1] === '\n');
      if (startsLine && end - first <= ATTRIBUTES.longestLine)
        kept += apply(slice, log, [first, end]);
      if (kept.length > ATTRIBUTES.atOnce) {
        keepLog?.(kept);
        kept = '';
      }
      at = find(log, 'DATA', end);
    }
    return kept + (log[start - 1] === '\n' ? '' : '…') + apply(slice, log, [start]);
  }

  function write(...values: unknown[]): void {
    const first = values[0];
    if (maxLogLength === 0 && (typeof first !== 'string' || find(first, 'DATA') < 0)) return;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      log += (index > 0 ? ' ' : '') + (typeof value === 'string' ? value : inspect(value));
    }
    log += '\n';
    if (log.length > 2 * maxLogLength) log = cutLog();
    if (++lines <= SINGLE_LINES || lines % BUNDLED_LINES === 0) handOverLog();
  }

  function handOverLog(): void {
    keepLog?.(log);
    log = '';
  }

  function missingEntryPoint(name: string): never {
    missing = name;
    throw new BaseError(name);
  }

  function prepareGlobals(): void {
    // These escape the memory limit, block without using CPU time, or run when the collector does.
    delete globals.WebAssembly;
    delete globals.Atomics;
    delete globals.SharedArrayBuffer;
    delete globals.FinalizationRegistry;
    delete globals.WeakRef;

    const NativeBuffer = ArrayBuffer;
    // Traps are looked up through a handler's prototype, where a bot could add one of its own.
    const traps = {
      __proto__: null,
      construct(_target: unknown, values: unknown[], newTarget: typeof ArrayBuffer) {
        if (values.length > 1) throw new RangeError('resizable ArrayBuffers are not available');
        return construct(NativeBuffer, values, newTarget) as object;
      },
    };
    globals.ArrayBuffer = NativeBuffer.prototype.constructor = new Proxy<typeof ArrayBuffer>(
      NativeBuffer,
      traps,
    );
    installClock(() => readClock?.() ?? NaN, namesTemporal);
    // The engine's own console has every method, and each does nothing.
    console.log = console.info = console.warn = console.error = console.debug = console.dir = write;
  }

  function describeThrown(thrown: unknown): string {
    try {
      const isError = thrown instanceof BaseError;
      const text = isError ? toText(thrown) : `threw ${inspect(thrown)}`;
      return `${head(text, 1000)}\0${isError ? tail(toText(thrown.stack), 4000) : ''}`;
    } catch {
      return 'threw a value that cannot be shown\0';
    }
  }

  prepareGlobals();
  // One function, since each call counts in a fresh context, which has no optimized code.
  return (message, seed, stream, parameters, clock, keep) => {
    let reply = '';
    if (handle) {
      lines = 0;
      try {
        if (message !== undefined) reply = handle(message) ?? '';
        if (reply.length > maxReplyLength) reply = head(reply, maxReplyLength + 1);
        if (reply[0] === '\0') reply = `\0r${reply}`;
      } catch (thrown) {
        // Caught here, because isolated-vm would read the thrown value where no timeout applies.
        reply = missing ? `\0m${missing}` : `\0t${describeThrown(thrown)}`;
      }
      if (log) handOverLog();
    } else if (message !== undefined && seed !== undefined && stream !== undefined) {
      keepLog = keep;
      readClock = clock;
      Math.random = createRandom(seed, stream);
      if (parameters) globals.PARAMETERS = JSON.parse(parameters);
      handle = adapter(message, { log: write, inspect, missingEntryPoint });
    }
    return reply;
  };
}

/** Every match starts at the same instant, so that a bot which only prints the date stays reproducible. */
export const EPOCH_MS = Date.UTC(2020, 0, 1);

/** Milliseconds since 1970, as this bot should see them. */
export type Clock = () => number;

/** As much as is needed of what Node 26 has. */
interface TemporalApi {
  readonly Now: Record<string, unknown>;
  readonly Instant: {
    fromEpochMilliseconds(ms: number): {
      toZonedDateTimeISO(zone: unknown): Record<string, () => unknown>;
    };
  };
}

/**
 * Makes every way to read the time in a fresh context read `clock`. Like `guest`, it runs from its source text.
 * To touch `Temporal` takes longer than to make the context, so a bot that does not name it has none.
 */
export function followClock(clock: Clock, namesTemporal: boolean): void {
  const { apply, construct } = Reflect;
  const globals = globalThis as unknown as { Date: unknown; Temporal?: TemporalApi };

  const NativeDate = Date;
  // Traps are looked up through a handler's prototype, where a bot could add one of its own.
  const traps = {
    __proto__: null,
    apply: () => new NativeDate(clock()).toString(),
    construct: (_target: unknown, values: unknown[], newTarget: typeof Date) =>
      construct(NativeDate, values.length > 0 ? values : [clock()], newTarget) as object,
  };
  globals.Date = NativeDate.prototype.constructor = new Proxy<typeof Date>(NativeDate, traps);
  NativeDate.now = () => clock();

  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats as {
    formatToParts: (date: unknown) => Intl.DateTimeFormatPart[];
  };
  const format = Object.getOwnPropertyDescriptor(formats, 'format') as { get: () => unknown };
  const orNow = (date: unknown) => (date === undefined ? clock() : date);
  formats.formatToParts = function (date) {
    return apply(formatToParts, this, [orNow(date)]);
  };
  Object.defineProperty(formats, 'format', {
    get() {
      const bound = apply(format.get, this, []) as (date: unknown) => string;
      return (date: unknown) => bound(orNow(date));
    },
  });

  if (!namesTemporal) delete globals.Temporal;
  if (!globals.Temporal) return;
  const { Now, Instant } = globals.Temporal;
  const instant = () => Instant.fromEpochMilliseconds(clock());
  const zoned = (zone: unknown = 'UTC') => instant().toZonedDateTimeISO(zone);
  Now.instant = instant;
  Now.zonedDateTimeISO = zoned;
  for (const part of ['DateTime', 'Date', 'Time'])
    Now[`plain${part}ISO`] = (zone: unknown) => zoned(zone)[`toPlain${part}`]?.();
}
