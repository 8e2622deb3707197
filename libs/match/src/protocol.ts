import type { MoveLimit } from './clock.ts';
import type { AnyAction, Assessment, Outcome, Seat } from './game.ts';
import type { OptionValues } from './options.ts';

export type Closing =
  /** The whole line, such as UHP's `ok`. */
  | { readonly untilLine: string }
  /** Its first word, such as UCI's `bestmove`. What comes before is chatter, of which only the end need be kept. */
  | { readonly untilWord: string };

/** Text for a bot: a function's argument, lines for its stdin, or the body of a request. */
export interface Message {
  readonly text: string;
  /** No reply, one value or line, so many lines, or every line up to and with a closing one. */
  readonly reply: 'none' | 'one' | { readonly lines: number } | Closing;
}

export type Reading<Action> =
  | { readonly action: Action; readonly assessment?: Assessment | undefined }
  | { readonly unreadable: string; readonly malformed?: true };

/** One bot's side of one match, as a plain object. It may remember what it has already told the bot. */
export interface Conversation<View = unknown, Action = AnyAction, Event = unknown> {
  open(view: View): readonly Message[];
  /** More messages before the first turn, given the reply to the last of `open`. */
  prepare?(greeting: string): readonly Message[];
  /** Called on other seats' turns too. */
  hear?(event: Event): readonly Message[];
  /** Listing the legal actions costs time, and not every game can. */
  prompt(
    view: View,
    legalActions?: () => readonly Action[] | undefined,
    limit?: MoveLimit,
  ): Message;
  read(reply: string): Reading<Action>;
  close?(outcome: Outcome): readonly Message[];
}

/** What the runner lends to an adapter inside the isolate. */
export interface GuestTools {
  readonly log: (...values: unknown[]) => void;
  /** Short text for any value, cyclic ones included. */
  readonly inspect: (value: unknown) => string;
  /** Stops the bot, as one that cannot play at all. */
  readonly missingEntryPoint: (name: string) => never;
}

/**
 * Runs inside the isolate, from its source text, so it may refer to nothing outside itself. It gets
 * the conversation's first message and installs the game's API; then the bot's script is loaded,
 * and each later message goes to the function that it returned.
 */
export type Adapter = (firstMessage: string, tools: GuestTools) => (message: string) => string;

/** The page and scripts in which a game was first played. People's bots are forks of them. */
export interface Framework {
  /** The page's name, in lower case. */
  readonly page: string;
  /** The name, less its extension, of the sample bot that the page loads as it comes. */
  readonly mainStem: string;
  /** Every name in that sample's code. */
  readonly sampleNames: readonly string[];
  /** The usual folder of the framework's own scripts. */
  readonly folder: string;
  /** Their names. */
  readonly scripts: RegExp;
  /** The names of its libraries, wherever they are loaded from. */
  readonly libraries: RegExp;
  /** Those of its scripts that work without the page, so that a bot may call on them. */
  readonly borrowable: RegExp;
  /** Globals that tell the script which holds the game. */
  readonly engineDefines: readonly string[];
  /** Those of its API. */
  readonly apiGlobals: readonly string[];
  /** Its globals that are no part of the API. */
  readonly absentGlobals: readonly string[];
}

export type Transport =
  | {
      readonly kind: 'function';
      readonly adapter: Adapter;
      /** The functions that the adapter calls; the first is required. */
      readonly entryPoints: readonly [string, ...string[]];
      readonly framework?: Framework;
      /** A bot may be the bare body of the first entry point, which then has these parameters. */
      readonly bodyParameters?: readonly string[];
    }
  /** Each message is whole lines, every one with its newline. A reply comes without its own. */
  | { readonly kind: 'lines'; readonly inIsolate?: Extract<Transport, { kind: 'function' }> }
  | { readonly kind: 'http'; readonly path: string };

/** What an engine is to be told before a match. */
export interface EngineSetup {
  /** From its settings. */
  readonly options: Readonly<Record<string, string>>;
  readonly parameters: Readonly<Record<string, number>>;
  readonly cores: number;
}

/** Of a protocol whose bots are engines: they take options, and are told how long to search. */
export interface EngineTerms {
  /** Its answer lists the engine's options. */
  readonly greeting: Message;
  /** Why an engine that gave this answer would not play as it is asked to. */
  whyUnfit(answer: string, setup: EngineSetup, options: OptionValues): string | undefined;
}

/** One way of talking to a bot about a game. Runners carry its messages and know no game. */
export interface Protocol<
  View = unknown,
  Action = AnyAction,
  Options extends OptionValues = OptionValues,
  Event = unknown,
> {
  readonly name: string;
  readonly summary: string;
  readonly transport: Transport;
  /** A bot can take over a match whose first moves, its own among them, were made for it. */
  readonly announcesOpenings?: true;
  readonly engine?: EngineTerms;
  converse(place: {
    seat: Seat;
    seats: number;
    options: Options;
    /** Tells this match from any other that a service is playing. */
    matchId?: string | undefined;
    /** What the bot is called to its face: by default `./` and the file that is run. */
    alias?: string | undefined;
    /** The messages go to the adapter of the transport's `inIsolate`. */
    inIsolate?: boolean;
    /** The one that a bot in an isolate speaks, if it is not the original. */
    dialect?: string | undefined;
    engine?: EngineSetup | undefined;
  }): Conversation<View, Action, Event>;
}

export type FunctionTransport = Extract<Transport, { kind: 'function' }>;

export function tellLines(...lines: readonly string[]): Message {
  return { text: `${lines.join('\n')}\n`, reply: 'none' };
}

/** The bot answers the last of these with one line. */
export function askLines(...lines: readonly string[]): Message {
  return { text: `${lines.join('\n')}\n`, reply: 'one' };
}

// A bare name, since a bot's top-level `const` is no property of the global object.
declare const onLine: ((line: string) => string | number | undefined) | undefined;

/** Hands each line to the bot's `onLine`. What that returns for a message's last line is the reply. */
const lineAdapter: Adapter = (_firstMessage, { missingEntryPoint }) => {
  let hear: typeof onLine;
  return (message) => {
    hear ??= typeof onLine === 'function' ? onLine : missingEntryPoint('onLine');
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
