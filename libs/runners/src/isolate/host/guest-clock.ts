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
