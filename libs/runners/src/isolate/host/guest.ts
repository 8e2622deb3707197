import type { Adapter, createRandom as CreateRandom } from '@ludus/match';

/** Milliseconds since 1970, as this bot should see them. */
export type Clock = () => number;

/**
 * Answers with the bare reply in the common case. Otherwise it joins a zero byte, a tag, the length of a
 * text, a space, that text and the log. The tags: `r` a reply, `t` thrown (message, a zero byte, stack),
 * `m` a missing entry point. The first call sets the match up; one with no message collects the log.
 */
export type Dispatch = (
  message?: string,
  seed?: number,
  stream?: number,
  clock?: Clock,
  parameters?: string,
) => string;

/**
 * Runs in each fresh context before the bot does, from its source text, so it may refer to nothing
 * outside itself. A bot that tampers with what this uses spoils only its own answers.
 */
export function guest(
  createRandom: typeof CreateRandom,
  adapter: Adapter,
  maxLogLength: number,
  maxReplyLength: number,
): Dispatch {
  const { apply, construct } = Reflect;
  const { stringify } = JSON;
  const { slice } = String.prototype as { slice: (start: number, end?: number) => string };
  const [toText, BaseError] = [String, Error];
  const head = (text: string, length: number) => apply(slice, text, [0, length]);
  const tail = (text: string, length: number) => apply(slice, text, [-length]);

  let log = '';
  let missing = '';
  let handle: ReturnType<Adapter> | undefined;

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

  function write(...values: unknown[]): void {
    if (maxLogLength === 0) return;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      log += (index > 0 ? ' ' : '') + (typeof value === 'string' ? value : inspect(value));
    }
    log += '\n';
    if (log.length > 2 * maxLogLength) log = tail(log, maxLogLength);
  }

  function missingEntryPoint(name: string): never {
    missing = name;
    throw new BaseError(name);
  }

  function replaceConstructor(
    native: { prototype: object; name: string },
    traps: ProxyHandler<typeof native>,
  ) {
    const replacement = new Proxy(native, traps);
    (native.prototype as { constructor: unknown }).constructor = replacement;
    (globalThis as Record<string, unknown>)[native.name] = replacement;
  }

  function prepareGlobals(seed: number, stream: number, clock: Clock): void {
    const globals = globalThis as Partial<Record<string, unknown>>;
    // These escape the memory limit, block without using CPU time, or run when the collector does.
    delete globals.WebAssembly;
    delete globals.Atomics;
    delete globals.SharedArrayBuffer;
    delete globals.FinalizationRegistry;
    delete globals.WeakRef;

    // Traps are looked up through a handler's prototype, where a bot could add one of its own.
    const traps = <Traps extends object>(own: Traps) => ({ __proto__: null, ...own });
    const [NativeDate, NativeBuffer] = [Date, ArrayBuffer];
    replaceConstructor(
      NativeBuffer,
      traps({
        construct(_target: unknown, values: unknown[], newTarget: typeof ArrayBuffer) {
          if (values.length > 1) throw new RangeError('resizable ArrayBuffers are not available');
          return construct(NativeBuffer, values, newTarget) as object;
        },
      }),
    );
    replaceConstructor(
      NativeDate,
      traps({
        apply: () => new NativeDate(clock()).toString(),
        construct: (_target: unknown, values: unknown[], newTarget: typeof Date) =>
          construct(NativeDate, values.length > 0 ? values : [clock()], newTarget) as object,
      }),
    );
    NativeDate.now = () => clock();
    Math.random = createRandom(seed, stream);
    // The engine's own console has every method, and each does nothing.
    console.log = console.info = console.warn = console.error = console.debug = console.dir = write;
  }

  function pack(tag: string, text: string): string {
    const logged = log.length > maxLogLength ? tail(log, maxLogLength) : log;
    log = '';
    return `\0${tag}${text.length} ${text}${logged}`;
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

  return (message, seed = 0, stream = 0, clock, parameters) => {
    if (message === undefined) return pack('r', '');
    if (clock) {
      prepareGlobals(seed, stream, clock);
      if (parameters) (globalThis as Record<string, unknown>).PARAMETERS = JSON.parse(parameters);
      handle = adapter(message, { log: write, inspect, missingEntryPoint });
      return '';
    }
    try {
      let reply = handle?.(message) ?? '';
      if (reply.length > maxReplyLength) reply = head(reply, maxReplyLength + 1);
      return log === '' && reply[0] !== '\0' ? reply : pack('r', reply);
    } catch (thrown) {
      // Caught here, because isolated-vm would read the thrown value where no timeout applies.
      return missing ? pack('m', missing) : pack('t', describeThrown(thrown));
    }
  };
}
