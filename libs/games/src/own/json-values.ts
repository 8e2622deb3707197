/** Deeper than any real position, and so a sign of a cycle. */
const MAX_DEPTH = 200;
const SHOWN_STEPS = 8;

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function findFlaw(value: unknown, depth: number): { steps: string[]; is: string } | undefined {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return undefined;
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : { steps: [], is: String(value) };
  if (!isNested(value))
    return { steps: [], is: value === undefined ? 'undefined' : `a ${typeof value}` };
  if (depth > MAX_DEPTH) return { steps: [], is: `circular, or over ${MAX_DEPTH} levels deep` };
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const flaw = findFlaw(value[index], depth + 1);
      if (flaw) return { ...flaw, steps: [`[${index}]`, ...flaw.steps] };
    }
    return undefined;
  }
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype !== null && prototype !== Object.prototype)
    return { steps: [], is: `an instance of ${prototype.constructor.name}` };
  for (const key in value) {
    // A property that JSON drops reads as undefined all the same.
    const flaw = value[key] === undefined ? undefined : findFlaw(value[key], depth + 1);
    if (flaw) return { ...flaw, steps: [`.${key}`, ...flaw.steps] };
  }
  return undefined;
}

/** Names the part of a value that would not survive JSON, as in "state.seen is an instance of Set". */
export function whyNotJson(value: unknown, name: string): string | undefined {
  const flaw = findFlaw(value, 0);
  return flaw && `${name}${flaw.steps.slice(0, SHOWN_STEPS).join('')} is ${flaw.is}`;
}

export const throughJson = <Value>(value: Value) => JSON.parse(JSON.stringify(value)) as Value;
