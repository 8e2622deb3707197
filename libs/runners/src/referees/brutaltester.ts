// The `###` stream of cg-brutaltester's first referees. docs/reference/referees.md has the format.

import { CASE_OPTION, type PlayedMatch, type Seat } from '@ludus/match';
import { RefereeFailure, parseScore, quoted, seatNamed } from './failure.ts';
import { outcomeOf } from './outcomes.ts';
import type { RefereeLink, TurnBasedMatch } from './turn-based-match.ts';

/** After such a line the referee waits. */
export const BRUTALTESTER_WAKE = /###(Output|End).*\n/;

const MARK = '###';

/** Seats, best first, with ties written together. */
function placesIn(groups: readonly string[], seats: number, line: string): number[] {
  const places = Array.from({ length: seats }, (_, seat) =>
    groups.findIndex((group) => group.includes(String(seat))),
  );
  if (places.includes(-1) || groups.join('').length !== seats)
    throw new RefereeFailure(
      `must name each of the ${seats} seats once at the end, and wrote ${quoted(line)}`,
    );
  return places;
}

function greet(link: RefereeLink, { start, seats }: TurnBasedMatch, seeded: boolean): void {
  const text = start.options[CASE_OPTION];
  if (seeded) link.write(`###Seed ${start.seed}\n`);
  if (typeof text === 'string') link.write(`###Case ${text.split('\n').length - 1}\n${text}`);
  link.write(`###Start ${seats}\n`);
}

/** Nothing if the bot has failed. */
async function linesFrom(
  match: TurnBasedMatch,
  seat: Seat,
  count: number,
): Promise<readonly string[] | undefined> {
  const { lines } = (await match.ask(seat, count)) ?? {};
  // A referee that shows one bot's move to another would be speaking that bot's words as its own.
  if (!lines?.some((line) => line.trimStart().startsWith(MARK))) return lines;
  match.record.addFault(seat, {
    kind: 'illegal',
    message: `its answer begins with ${MARK}, as only the referee's lines may`,
  });
  return undefined;
}

export async function playBrutaltester(
  link: RefereeLink,
  match: TurnBasedMatch,
  { seeded }: { seeded: boolean },
): Promise<PlayedMatch> {
  const { record, seats } = match;
  const scores: (number | undefined)[] = [];
  let listener: Seat | undefined;
  const hearLog = () => {
    const log = link.takeLog();
    record.say(log);
    record.readRefereeLog(log);
  };
  greet(link, match, seeded);
  for (;;) {
    const line = await link.readLine();
    if (!line.startsWith(MARK)) {
      if (listener !== undefined) match.tell(listener, line);
      else if (line.trim() !== '')
        throw new RefereeFailure(
          `wrote ${quoted(line)}, which is for no seat; its own remarks go to standard error`,
        );
      continue;
    }
    listener = undefined;
    const [command, ...words] = line.slice(MARK.length).trim().split(/\s+/);
    const [first, second] = words;
    if (command === 'End') {
      hearLog();
      if (seats === 1 && scores[0] === undefined && !record.faultOf(0))
        throw new RefereeFailure('ended a game for one without a ###Score');
      return record.finish(outcomeOf(placesIn(words, seats, line), scores, record.faults));
    }
    if (command === 'Input') listener = seatNamed(first, seats, line);
    else if (command === 'Error') record.say(line.slice(MARK.length));
    else if (command === 'Illegal')
      record.addFault(seatNamed(first, seats, line), {
        kind: 'illegal',
        message: words.slice(1).join(' ') || 'the referee refused its move',
      });
    else if (command === 'Score' && parseScore(second) !== undefined)
      scores[seatNamed(first, seats, line)] = parseScore(second);
    else if (command === 'Output' && /^\d+$/.test(second ?? '')) {
      const [seat, count] = [seatNamed(first, seats, line), Number(second)];
      if (count === 0) continue;
      hearLog();
      const lines = await linesFrom(match, seat, count);
      // The stream cannot say that a bot has failed. With one seat left we end the match, and else send empty lines.
      if (!lines && seats - record.faults.length <= 1)
        return record.finish(outcomeOf(new Array<number>(seats).fill(0), scores, record.faults));
      link.write(lines ? `${lines.join('\n')}\n` : '\n'.repeat(count));
    } else
      throw new RefereeFailure(
        `wrote ${quoted(line)}, which is no part of the brutaltester protocol`,
      );
  }
}
