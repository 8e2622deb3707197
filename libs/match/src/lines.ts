import type { Adapter, Message, Protocol, Transport } from './protocol.ts';

export type FunctionTransport = Extract<Transport, { kind: 'function' }>;

export function tellLines(...lines: readonly string[]): Message {
  return { text: `${lines.join('\n')}\n`, reply: 'none' };
}

/** The bot answers the last of these with one line. */
export function askLines(...lines: readonly string[]): Message {
  return { text: `${lines.join('\n')}\n`, reply: 'one' };
}

/** Hands each line to the bot's `onLine`. What that returns for a message's last line is the reply. */
const lineAdapter: Adapter = (_firstMessage, { missingEntryPoint }) => {
  let hear: ((line: string) => string | number | undefined) | undefined;
  return (message) => {
    // An indirect eval also finds a `const`, which is no property of the global object.
    hear ??= (0, eval)('typeof onLine === "function" ? onLine : undefined') as typeof hear;
    if (!hear) return missingEntryPoint('onLine');
    let reply;
    for (const line of message.split('\n').slice(0, -1)) reply = hear(line);
    return String(reply ?? '');
  };
};

/** A protocol as an isolate speaks it, if one can. */
export function forIsolate(
  protocol: Protocol,
  dialect?: string,
): (Protocol & { readonly transport: FunctionTransport }) | undefined {
  const { transport } = protocol;
  if (transport.kind === 'function') return { ...protocol, transport };
  if (transport.kind !== 'lines') return undefined;
  // The first loads the bot, and the second shows whether it has its function.
  const empty: Message = { text: '', reply: 'none' };
  return {
    ...protocol,
    transport: transport.inIsolate ?? {
      kind: 'function',
      adapter: lineAdapter,
      entryPoints: ['onLine'],
    },
    converse(place) {
      const conversation = protocol.converse({ ...place, inIsolate: true, dialect });
      return { ...conversation, open: (view) => [empty, empty, ...conversation.open(view)] };
    },
  };
}
