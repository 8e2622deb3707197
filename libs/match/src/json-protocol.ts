import { excerpt } from './fault.ts';
import type { AnyAction } from './game.ts';
import type { Adapter, Protocol, Reading } from './protocol.ts';

/** Parsed inside the isolate, so that a bot gets objects of its own realm. */
const adapter: Adapter = (_firstMessage, { missingEntryPoint }) => {
  const { parse, stringify } = JSON;
  let act: ((turn: unknown) => unknown) | undefined;
  return (message) => {
    // An indirect eval also finds a `const`, which is no property of the global object.
    act ??= (0, eval)('typeof act === "function" ? act : undefined') as typeof act;
    if (!act) return missingEntryPoint('act');
    return message && ((stringify(act(parse(message))) as string | undefined) ?? 'undefined');
  };
};

function read(reply: string): Reading<AnyAction> {
  try {
    const action = JSON.parse(reply) as AnyAction | null;
    return action === null ? { unreadable: 'null is not an action' } : { action };
  } catch {
    return { unreadable: `its answer is not JSON: ${excerpt(reply.trim(), 100)}` };
  }
}

/** The protocol that every game has. */
export const jsonProtocol: Protocol = {
  name: 'json',
  summary: 'a line of JSON each way for each turn, or in an isolate a function act(turn)',
  transport: { kind: 'lines', inIsolate: { kind: 'function', adapter, entryPoints: ['act'] } },

  converse({ seat, seats, options }) {
    const events: unknown[] = [];
    return {
      open: () => [],
      hear(event) {
        events.push(event);
        return [];
      },
      prompt(view, legalActions) {
        const turn = {
          seat,
          seats,
          options,
          view,
          legal: legalActions?.(),
          events: events.splice(0),
        };
        return { text: `${JSON.stringify(turn)}\n`, reply: 'one' };
      },
      read,
    };
  },
};
