// docs/json.md describes this protocol.

import type { AnyAction } from './game.ts';
import { readJsonAction } from './json-action.ts';
import type { OptionValues } from './options.ts';
import type { Adapter, Protocol } from './protocol.ts';

type Act = (turn: unknown) => unknown;

/** A turn is parsed inside the isolate, so that a bot gets objects of its own realm. */
const adapter: Adapter = (_firstMessage, { inspect, missingEntryPoint }) => {
  const { parse, stringify } = JSON;
  const commonJs: { exports: { act?: unknown } | null } = { exports: {} };
  Object.assign(globalThis, { module: commonJs, exports: commonJs.exports });

  function findAct(): Act {
    // An indirect eval also finds a `const`, which is no property of the global object.
    const found: unknown = commonJs.exports?.act ?? (0, eval)('typeof act === "function" && act');
    if (typeof found !== 'function') return missingEntryPoint('act');
    if (found.constructor.name === 'AsyncFunction')
      return missingEntryPoint('act that answers at once: act must not be async');
    return found as Act;
  }

  let act: Act | undefined;
  return (message) => {
    act ??= findAct();
    if (message === '') return '';
    const action = act(parse(message));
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
function withoutFiles(options: OptionValues): OptionValues {
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => !String(value).includes('\n')),
  );
}

/** The protocol that every game has. */
export const jsonProtocol: Protocol = {
  name: 'json',
  summary: 'a line of JSON each way for each turn, or in an isolate a function act(turn)',
  transport: { kind: 'lines', inIsolate: { kind: 'function', adapter, entryPoints: ['act'] } },

  converse({ seat, seats, options }) {
    const laterOptions = withoutFiles(options);
    let isFirst = true;
    let legal: readonly AnyAction[] | undefined;
    // As text at once: an event may be a part of the state, which later holds secrets.
    const events: string[] = [];
    const hear = (event: unknown) => {
      events.push(JSON.stringify(event ?? null));
      return [];
    };
    return {
      open: (view) => splitOpening(view).opening.flatMap(hear),
      hear,
      prompt(view, legalActions) {
        legal = legalActions?.();
        const turn = JSON.stringify({
          seat,
          seats,
          options: isFirst ? options : laterOptions,
          view: splitOpening(view).rest,
          legal,
        });
        isFirst = false;
        return {
          text: `${turn.slice(0, -1)},"events":[${events.splice(0).join()}]}\n`,
          reply: 'one',
        };
      },
      read: (reply) => readJsonAction(reply, legal ?? []),
    };
  },
};
