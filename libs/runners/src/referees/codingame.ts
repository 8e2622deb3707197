// The stream of CodinGame's engine, in which each message is a line `[[NAME] N]` and N more.

import { CASE_OPTION, type OptionValues, type PlayedMatch, type Seat } from '@ludus/match';
import * as z from 'zod';
import { NEEDS_CASES, RefereeFailure, parseScore, quoted, seatNamed } from './failure.ts';
import { negativeScore, outcomeOf, placesOf } from './outcomes.ts';
import type { RefereeLink, TurnBasedMatch } from './turn-based-match.ts';

/** After such a block the referee waits. */
export const CODINGAME_WAKE =
  /\[\[(NEXT_PLAYER_INFO\] ?3\]\n.*\n.*\n.*\n|SCORES\] ?\d+\]\n(.*\n)+)/;

/** A contest starts a runtime before its first turn's clock. Here the start is a part of that turn. */
const START_MS = 500;
const LEAGUE = 'league';
const HEAD = /^\[\[([A-Z_]+)\] ?(\d{1,7})\]$/;
const COLOUR = /[¤§](RED|GREEN|BLUE|YELLOW|WHITE|BLACK|CYAN|MAGENTA|ORANGE|PURPLE)[¤§]/g;

const Metadata = z.record(z.string(), z.unknown());

/** The JVM reads this variable, however it is started. */
export function engineEnvironment(seats: number, options: OptionValues) {
  const flags = [
    `-Dgame.mode=${seats === 1 ? 'solo' : 'multi'}`,
    `-Dleague.level=${String(options[LEAGUE])}`,
    // For Guice.
    '--add-opens=java.base/java.lang=ALL-UNNAMED',
    // Or the engine copies all that it sends to its log.
    '-Dorg.apache.commons.logging.Log=org.apache.commons.logging.impl.NoOpLog',
  ];
  return { JDK_JAVA_OPTIONS: flags.join(' ') };
}

const block = (name: string, lines: readonly (string | number)[] = []) =>
  [`[[${name}] ${lines.length}]`, ...lines, ''].join('\n');

function settingsOf({ start: { options, seed }, seats }: TurnBasedMatch): string[] {
  const { [CASE_OPTION]: text, ...rest } = options;
  if (seats > 1)
    return [
      `seed=${seed}`,
      ...Object.entries(rest).flatMap(([key, value]) =>
        key === LEAGUE ? [] : `${key}=${String(value)}`,
      ),
    ];
  if (typeof text !== 'string') throw new RefereeFailure(NEEDS_CASES);
  return text.replace(/\n$/, '').split(/\r\n?|[\n\x85\u2028\u2029]/);
}

async function readBlock(link: RefereeLink): Promise<{ name: string; lines: string[] }> {
  let head;
  do head = await link.readLine();
  while (head === '');
  const [, name, count] = HEAD.exec(head) ?? [];
  if (name === undefined)
    throw new RefereeFailure(
      `wrote ${quoted(head)} where a block of the codingame protocol was due`,
    );
  const lines: string[] = [];
  // The engine also counts a lone carriage return as the end of a line.
  while (lines.length < Number(count))
    for (const line of (await link.readLine()).split('\r')) lines.push(line);
  return { name, lines };
}

function parseMetadata(text: string): Record<string, unknown> {
  try {
    return Metadata.parse(JSON.parse(text));
  } catch {
    throw new RefereeFailure(`wrote METADATA that is no JSON object: ${quoted(text)}`);
  }
}

function scoresIn(lines: readonly string[], seats: number): number[] {
  const bySeat = new Map(
    lines.map((line) => {
      const [seat, score] = line.trim().split(/\s+/);
      return [seatNamed(seat, seats, line), parseScore(score)];
    }),
  );
  const scores = Array.from({ length: seats }, (_, seat) => bySeat.get(seat) ?? []).flat();
  if (scores.length === seats && lines.length === seats) return scores;
  throw new RefereeFailure(
    `must give each of the ${seats} seats one score, and wrote ${quoted(lines.join('; '))}`,
  );
}

class CodinGameMatch {
  private input: string[] = [];
  private monitoring = false;
  private metadata: Record<string, unknown> = {};
  /** A seat's long first turn may have asked for no line. */
  private readonly unusedMs = new Map<Seat, number>();

  constructor(
    private readonly link: RefereeLink,
    private readonly match: TurnBasedMatch,
    private readonly criterion: string | undefined,
  ) {}

  async play(): Promise<PlayedMatch> {
    const { link, match } = this;
    link.write(block('INIT', [match.seats, ...settingsOf(match)]) + block('GET_GAME_INFO'));
    for (;;) {
      const { name, lines } = await readBlock(link);
      match.record.readRefereeLog(link.takeLog());
      if (name === 'SCORES') return this.conclude(scoresIn(lines, match.seats));
      if (name === 'FAIL') throw new RefereeFailure('reported a failure', lines.join('\n'));
      if (name === 'NEXT_PLAYER_INFO')
        link.write((await this.move(lines)) + block('GET_GAME_INFO'));
      else this.note(name, lines);
    }
  }

  private note(name: string, lines: string[]): void {
    const { record } = this.match;
    if (name === 'NEXT_PLAYER_INPUT') this.input = lines;
    else if (name === 'MONITORING') this.monitoring = true;
    else if (name === 'VIEW' && lines[0]?.startsWith('KEY_FRAME')) record.endTurn();
    else if (name === 'SUMMARY' || name === 'INFOS')
      record.say(lines.join('\n').replace(COLOUR, ''));
    else if (name === 'TOOLTIP') record.say(lines.filter((_, index) => index % 2 === 0).join('\n'));
    else if (name === 'METADATA') this.metadata = parseMetadata(lines.join('\n'));
    else if (name === 'UINPUT')
      for (const line of lines)
        record.setAttribute(line.replace(/=.*/, ''), line.replace(/^[^=]*=?/, ''));
  }

  private async move(info: readonly string[]): Promise<string> {
    const { match, unusedMs } = this;
    const [seatText, ...numbers] = info;
    const seat = seatNamed(seatText, match.seats, info.join(' '));
    const [due, limitMs] = numbers.map((text) =>
      /^-?\d{1,9}$/.test(text) ? Number(text) : undefined,
    );
    if (due === undefined || due < 0 || limitMs === undefined || info.length !== 3)
      throw new RefereeFailure(
        `wrote a NEXT_PLAYER_INFO that is not a seat, a number of lines and a limit: ${quoted(info.join(' '))}`,
      );
    for (const line of this.input.splice(0)) match.tell(seat, line);
    const firstMs = Math.max(limitMs, unusedMs.get(seat) ?? 0);
    unusedMs.set(seat, firstMs);
    const budgetMs = match.isStarting(seat) ? firstMs + START_MS : Math.max(limitMs, 0);
    const reply = due === 0 ? { lines: [], cpuMs: 0 } : await match.ask(seat, due, budgetMs);
    if (!reply) return block('SET_PLAYER_TIMEOUT');
    const usedMs = this.monitoring ? [Math.min(Math.round(reply.cpuMs), Math.max(limitMs, 0))] : [];
    return block('SET_PLAYER_OUTPUT', [...usedMs, ...reply.lines]);
  }

  private conclude(scores: readonly number[]): PlayedMatch {
    const { record, seats } = this.match;
    for (const [key, value] of Object.entries(this.metadata))
      if (typeof value === 'string' || typeof value === 'number') record.setAttribute(key, value);
    if (seats === 1) return this.concludeForOne(Number(scores[0]) > 0);
    for (const [seat, score] of scores.entries()) {
      const { turn, words } = record.lastTurnOf(seat);
      if (score < 0) record.addFault(seat, negativeScore(score, words), turn);
    }
    return record.finish(outcomeOf(placesOf(scores), scores));
  }

  /** The referee decides whether a case is passed. Some keep the score of a bot that then ran out of time. */
  private concludeForOne(passed: boolean): PlayedMatch {
    const {
      criterion,
      metadata,
      match: { record },
    } = this;
    if (!passed) {
      record.addFault(0, {
        kind: 'illegal',
        message: record.lastWords || 'the referee did not pass it',
      });
      return record.finish([{ rank: 1, score: 0 }]);
    }
    const score = criterion === undefined ? 1 : parseScore(String(metadata[criterion]));
    if (score === undefined)
      throw new RefereeFailure(
        `passed the bot, and has no number under "${String(criterion)}" in its METADATA`,
      );
    return record.finish([{ rank: 1, score }], true);
  }
}

export const playCodinGame = (
  link: RefereeLink,
  match: TurnBasedMatch,
  { criterion }: { criterion?: string | undefined },
) => new CodinGameMatch(link, match, criterion).play();
