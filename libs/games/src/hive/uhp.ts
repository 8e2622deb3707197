import { tellLines, type Message, type Protocol } from '@ludus/match';
import { Notation } from './notation.ts';
import { START, type Action } from './position.ts';
import type { Event, Options, View } from './rules.ts';

const UNTIL_OK = { untilLine: 'ok' };
const BANNER: Message = { text: '', reply: UNTIL_OK };

const command = (line: string): Message => ({ text: `${line}\n`, reply: UNTIL_OK });

const linesOf = (response: string) => response.split('\n').map((line) => line.trim());

/** The line in which an engine says that it did not obey a command. */
export const refusalIn = (response: string) =>
  linesOf(response).find((line) => /^(err|invalidmove)\b/.test(line));

function searchLimit({ searchDepth, searchSeconds }: Options): string {
  if (searchDepth !== null) return `depth ${searchDepth}`;
  return `time ${new Date(searchSeconds * 1000).toISOString().slice(11, 19)}`;
}

/** Only a position that was handed to Ludus can lack the plies that led to it. */
const lacksHistory = ({ ply, hands, board, history }: View) =>
  history.length === 0 && JSON.stringify({ ply, hands, board }) !== JSON.stringify(START);

export const uhp: Protocol<View, Action, Options, Event> = {
  name: 'uhp',
  summary: 'the Universal Hive Protocol: commands on stdin, each answered up to a line "ok"',
  transport: { kind: 'lines' },
  announcesOpenings: true,

  converse({ options }) {
    let notation = new Notation(START);
    let hasEarlyQueen = false;
    let plies = 0;
    const play = (action: Action) => {
      if (plies++ < 2 && action[1] === 'Q') hasEarlyQueen = true;
      return command(`play ${notation.play(action)}`);
    };
    return {
      open(view) {
        if (!lacksHistory(view))
          return [BANNER, command('newgame Base'), ...view.history.map(play)];
        // UHP has no such command, but the built-in bots do.
        notation = new Notation(view);
        return [BANNER, command(`position ${notation.describeStart()}`)];
      },

      hear: (action) => [play(action)],

      prompt: () => command(`bestmove ${searchLimit(options)}`),

      read(response) {
        const refusal = refusalIn(response);
        // Some engines report on their search first.
        const move = linesOf(response).findLast((line) => line !== '' && line !== 'ok');
        const reading =
          refusal === undefined
            ? notation.parse(move ?? '')
            : { unreadable: `the engine answered "bestmove" with: ${refusal}` };
        if ('action' in reading || !hasEarlyQueen) return reading;
        return {
          unreadable: `${reading.unreadable} (most engines refuse a queen on a first turn; set tournamentOpening=true)`,
        };
      },

      // Some engines loop for ever once their input has ended.
      close: () => [tellLines('exit')],
    };
  },
};
