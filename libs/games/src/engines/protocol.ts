// UCI, and UGI, which is UCI with other words for any game. docs/reference/engines.md has what is sent.

import {
  tellLines,
  type EngineSetup,
  type Message,
  type MoveLimit,
  type OptionValues,
  type Protocol,
  type Seat,
} from '@ludus/match';
import { setOptions } from './engine-options.ts';
import { readSearch } from './search-output.ts';

/** What an engine is told of a position. */
export interface EngineView {
  /** `startpos`, or `fen` and one. */
  readonly start: string;
  readonly moves: readonly string[];
}

interface Wording {
  readonly name: 'uci' | 'ugi';
  readonly summary: string;
  /** What comes before `time` and `inc`, by seat. */
  readonly sides: readonly [string, string];
  /** The options that the rules call for. */
  readonly optionsFor: (options: OptionValues) => Record<string, string>;
}

const PLAIN: EngineSetup = { options: {}, parameters: {}, cores: 1 };

export const askUntil = (untilWord: string, ...lines: readonly string[]): Message => ({
  ...tellLines(...lines),
  reply: { untilWord },
});

export const positionCommand = ({ start, moves }: EngineView) =>
  `position ${start}${moves.length > 0 ? ` moves ${moves.join(' ')}` : ''}`;

function goCommand({ sides }: Wording, seat: Seat, limit: MoveLimit | undefined): string {
  const { moveMs = Infinity, nodes, depth, clocks } = limit ?? {};
  const own = clocks?.[seat];
  const fields: [string, number | undefined][] = [
    ['nodes', nodes],
    ['depth', depth],
  ];
  if (own) {
    // Engines expect both clocks, even against an opponent that has none.
    const readings = sides.map((side, at) => ({ side, ...(clocks[at] ?? own) }));
    for (const { side, leftMs } of readings) fields.push([`${side}time`, leftMs]);
    for (const { side, incrementMs } of readings) fields.push([`${side}inc`, incrementMs]);
    fields.push(['movestogo', own.movesToGo]);
  } else if ((nodes ?? depth) === undefined && moveMs < Infinity) fields.push(['movetime', moveMs]);
  return ['go', ...fields.filter(([, value]) => value !== undefined).flat()].join(' ');
}

export function engineProtocol(
  wording: Wording,
): Protocol<EngineView, string, OptionValues, never> {
  const { name, summary, optionsFor } = wording;
  const greeting = askUntil(`${name}ok`, name);
  return {
    name,
    summary,
    transport: { kind: 'lines' },
    announcesOpenings: true,
    engine: {
      greeting,
      whyUnfit: (answer, setup, options) => setOptions(answer, setup, optionsFor(options)).problem,
    },
    converse: ({ seat, options, engine = PLAIN }) => ({
      open: () => [greeting],
      prepare: (answer) => [
        askUntil('readyok', ...setOptions(answer, engine, optionsFor(options)).commands, 'isready'),
        askUntil('readyok', `${name}newgame`, 'isready'),
      ],
      prompt: (view, _legalActions, limit) =>
        askUntil('bestmove', positionCommand(view), goCommand(wording, seat, limit)),
      read: readSearch,
      close: () => [tellLines('quit')],
    }),
  };
}
