import { excerpt } from './fault.ts';
import type { AnyAction, Json } from './game.ts';
import type { Reading } from './protocol.ts';

/** Far less than would overflow the stack of whatever walks an action: the rules, a hash, a replay. */
const MAX_DEPTH = 32;

const isList = (value: Json): value is readonly Json[] => Array.isArray(value);

/** One spelling for each value: keys in order, and no -0. Throws a RangeError if a replay cannot hold it. */
function tidy(value: Json, depth: number): Json {
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw new RangeError('its answer has a number that is too large');
    return value + 0;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth === MAX_DEPTH) throw new RangeError(`its answer is nested more than ${MAX_DEPTH} deep`);
  if (isList(value)) return value.map((item) => tidy(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value)
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([key, item]) => [key, tidy(item, depth + 1)]),
  );
}

const membersOf = (value: object) =>
  Object.entries(value).filter(([, member]) => member !== undefined);

/** Whatever the order of their keys. */
export function isSameJson(known: unknown, given: unknown): boolean {
  if (typeof known !== 'object' || typeof given !== 'object' || !known || !given)
    return known === given;
  const members = membersOf(known);
  return (
    Array.isArray(known) === Array.isArray(given) &&
    members.every(
      ([key, member]) => Object.hasOwn(given, key) && isSameJson(member, Reflect.get(given, key)),
    ) &&
    members.length === membersOf(given).length
  );
}

/** A listed action is spelt as the rules spell it, so that a replay is the same in every protocol. */
export function readJsonAction(reply: string, legal: readonly AnyAction[]): Reading<AnyAction> {
  const text = reply.trim();
  let action: Json;
  try {
    action = tidy(JSON.parse(text) as Json, 0);
  } catch (error) {
    if (error instanceof RangeError) return { unreadable: error.message };
    return { unreadable: `expected an action in JSON, not ${JSON.stringify(excerpt(text, 100))}` };
  }
  if (action === null) return { unreadable: 'null is not an action' };
  const listed = typeof action === 'object' && legal.find((each) => isSameJson(each, action));
  // A copy, since the rules may list parts of their state.
  return { action: listed ? (JSON.parse(JSON.stringify(listed)) as AnyAction) : action };
}
