// docs/reference/json.md describes these two protocols.

import type { MoveLimit } from './clock.ts';
import { excerpt } from './fault.ts';
import type { AnyAction, Json } from './game.ts';
import type { OptionValues } from './options.ts';
import type { Adapter, Conversation, Protocol, Reading } from './protocol.ts';

type Place = Parameters<Protocol['converse']>[0];
type Act = (turn: unknown) => unknown;

interface PlainTurn {
  readonly seat: number;
  readonly seats: number;
  readonly options: OptionValues;
  readonly legal: readonly AnyAction[];
}

// A bare name, since a bot's top-level `const` is no property of the global object.
declare const act: unknown;

/**
 * A turn is parsed inside the isolate, so that a bot gets objects of its own realm. A message that
 * starts with a space is only a view: the rest is as in the last whole turn.
 */
const adapter: Adapter = (_firstMessage, { inspect, missingEntryPoint }) => {
  const { parse, stringify } = JSON;
  const commonJs: { exports: { act?: unknown } | null } = { exports: {} };
  Object.assign(globalThis, { module: commonJs, exports: commonJs.exports });

  function findAct(): Act {
    const found = commonJs.exports?.act ?? (typeof act === 'function' && act);
    if (typeof found !== 'function') return missingEntryPoint('act');
    if (found.constructor.name === 'AsyncFunction')
      return missingEntryPoint('act that answers at once: act must not be async');
    return found as Act;
  }

  let lastWhole = '';
  let usual: PlainTurn | undefined;
  function turnIn(message: string): unknown {
    if (message[0] !== ' ') {
      lastWhole = message;
      usual = undefined;
      return parse(message);
    }
    const { seat, seats, options, legal } = (usual ??= parse(lastWhole) as PlainTurn);
    const view: unknown = parse(message);
    return { seat, seats, options: { ...options }, view, legal: [...legal], events: [] };
  }

  let choose: Act | undefined;
  return (message) => {
    choose ??= findAct();
    if (message === '') return '';
    const action = choose(turnIn(message));
    if (action instanceof Promise)
      throw new TypeError('act returned a promise, and must return the action itself');
    try {
      const text: unknown = stringify(action);
      return typeof text === 'string' ? text : inspect(action);
    } catch {
      return inspect(action);
    }
  };
};

/** `setup` can announce nothing, so a first view may hold `openingEvents`. They are sent as events. */
function splitOpening(view: unknown): { opening: readonly unknown[]; rest: unknown } {
  if (typeof view !== 'object' || view === null || !('openingEvents' in view))
    return { opening: [], rest: view };
  const { openingEvents, ...rest } = view;
  return Array.isArray(openingEvents)
    ? { opening: openingEvents, rest }
    : { opening: [], rest: view };
}

/** A file's text is told from any other value by its line breaks. */
export function withoutFiles(options: OptionValues): OptionValues {
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => !String(value).includes('\n')),
  );
}

/** Below this, what a bare view saves does not pay for its first use. */
const REPEATS_BEFORE_BARE_VIEWS = 4;

const isPlain = (action: AnyAction) => typeof action !== 'object';
const field = (name: string, json: string | undefined) => (json ? `,"${name}":${json}` : '');

function limitFields({ clocks, nodes, depth }: MoveLimit, seat: number): string {
  const bySeat = clocks?.map((clock) => clock?.leftMs ?? null);
  const clock = clocks && { ...clocks[seat], bySeat };
  return Object.entries({ clock, nodes, depth })
    .map(([name, value]) => field(name, JSON.stringify(value)))
    .join('');
}

/** An object's text, left open for more keys. */
const headOf = (fields: object) => JSON.stringify(fields).slice(0, -1);

/** `headAt` gives the start of the seat's nth whole turn, counted from 1. */
function converse(headAt: (sequence: number) => string, place: Place): Conversation {
  const { seat, inIsolate: sendsBareViews } = place;
  let sequence = 0;
  let legal: readonly AnyAction[] | undefined;
  let repeated: readonly AnyAction[] = [];
  let repeats = 0;
  // As text at once: an event may be a part of the state, which later holds secrets.
  const events: string[] = [];
  const hear = (event: unknown) => {
    events.push(JSON.stringify(event ?? null));
    return [];
  };

  /** Whether only the view has changed for some turns. */
  function isUsual(): boolean {
    const same = (action: AnyAction, index: number) =>
      action === repeated[index] && isPlain(action);
    if (events.length === 0 && legal?.length === repeated.length && legal.every(same))
      return ++repeats > REPEATS_BEFORE_BARE_VIEWS;
    [repeated, repeats] = [legal?.slice() ?? [], 0];
    return false;
  }

  return {
    open: (view) => splitOpening(view).opening.flatMap(hear),
    hear,
    prompt(view, legalActions, limit) {
      legal = legalActions?.();
      const shown = JSON.stringify(splitOpening(view).rest) as string | undefined;
      if (sendsBareViews && !limit && isUsual() && shown)
        return { text: ` ${shown}`, reply: 'one' };
      const rest = field('view', shown) + field('legal', JSON.stringify(legal));
      const limits = limit ? limitFields(limit, seat) : '';
      const text = `${headAt(++sequence)}${rest}${limits},"events":[${events.splice(0).join()}]}\n`;
      return { text, reply: 'one' };
    },
    read: (reply) => readJsonAction(reply, legal ?? []),
  };
}

/** The protocol that every game has. */
export const jsonProtocol: Protocol = {
  name: 'json',
  summary: 'a line of JSON each way for each turn, or in an isolate a function act(turn)',
  transport: { kind: 'lines', inIsolate: { kind: 'function', adapter, entryPoints: ['act'] } },
  announcesOpenings: true,
  converse(place) {
    const { seat, seats, options } = place;
    const first = headOf({ seat, seats, options });
    const later = headOf({ seat, seats, options: withoutFiles(options) });
    return converse((sequence) => (sequence === 1 ? first : later), place);
  },
};

/** A service may play many seats at once, or remember nothing, so each turn says whose it is and has every option. */
export const jsonHttpProtocol: Protocol = {
  name: 'json-http',
  summary: 'the same JSON as the body of a POST and of its answer, for a URL or a web server',
  transport: { kind: 'http', path: '/' },
  announcesOpenings: true,
  converse(place) {
    const { matchId: match = '0', seat, seats, options } = place;
    return converse((sequence) => headOf({ match, sequence, seat, seats, options }), place);
  },
};

/** A service that answers with this header is sent it back, in a DELETE, when the match is over. */
export const SESSION_HEADER = 'ludus-session';

/** Those of every game whose rules Ludus runs. */
export const JSON_PROTOCOLS = [jsonProtocol, jsonHttpProtocol] as const;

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

const fieldsOf = (value: object) => Object.entries(value).filter(([, item]) => item !== undefined);

/** Whatever the order of their keys. */
export function isSameJson(known: unknown, given: unknown): boolean {
  if (typeof known !== 'object' || typeof given !== 'object' || !known || !given)
    return known === given;
  const fields = fieldsOf(known);
  return (
    Array.isArray(known) === Array.isArray(given) &&
    fields.every(
      ([key, item]) => Object.hasOwn(given, key) && isSameJson(item, Reflect.get(given, key)),
    ) &&
    fields.length === fieldsOf(given).length
  );
}

/** A listed action is spelt as the rules spell it, so that a replay is the same in every protocol. */
function readJsonAction(reply: string, legal: readonly AnyAction[]): Reading<AnyAction> {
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
