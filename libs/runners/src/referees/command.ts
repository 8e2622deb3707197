// A referee that plays the whole match and starts the bots itself. What it starts are relays, so each bot still runs
// in a sandbox of its own. hub.pl is the other end, and has the frames.

import {
  CASE_OPTION,
  type Answer,
  type Fault,
  type MatchStart,
  type PlayedMatch,
} from '@ludus/match';
import { COMMAND_ENVIRONMENT, fillPlaceholders, isBatch, takesCase } from '@ludus/programs';
import { describeExit } from '../process/faults.ts';
import { Pipe } from '../sandbox/pipe.ts';
import type { Seating } from '../table/table.ts';
import { parseCommandResult, type CommandResult } from './command-result.ts';
import { NEEDS_CASES, RefereeFailure } from './failure.ts';
import HUB from './hub.pl?raw';
import { outcomeOf } from './outcomes.ts';
import { MAX_OUTPUT_BYTES, MAX_OUTPUT_MB, type RefereeCell } from './referee-cell.ts';
import { MAX_INPUT_MB, RelayedSeat } from './relayed-seat.ts';
import { Transcriber } from './transcript.ts';

/** The longest time in which neither the referee nor any bot computes or writes. */
const MAX_QUIET_MS = 10_000;
/** A match may last this many times the CPU time of all who take part. */
const WALL_PER_CPU = 3;
const LINE_FEED = 10;

const frame = (seat: number, kind: string, bytes: Buffer) =>
  Buffer.concat([Buffer.from(`${seat} ${kind} ${bytes.length}\n`), bytes]);

class CommandMatch {
  private readonly pipe: Pipe;
  private readonly seats: (RelayedSeat | undefined)[];
  private readonly record: Transcriber;
  private readonly run: string;
  private unread = Buffer.alloc(0);
  private readonly stdout: Buffer[] = [];
  private stdoutBytes = 0;
  private readonly startedAt = performance.now();
  private waitStatus: number | undefined;
  private failure: RefereeFailure | undefined;

  constructor(
    private readonly cell: RefereeCell,
    private readonly start: MatchStart,
    private readonly seating: Seating,
  ) {
    this.pipe = new Pipe(cell.supervisor);
    this.seats = start.protocols.map(() => undefined);
    this.record = new Transcriber(start);
    this.run = cell.built.bot.manifest.run ?? '';
  }

  async play(): Promise<PlayedMatch> {
    const { cell, pipe, seating } = this;
    this.begin();
    const heard = await pipe.run(cell.outline.limits.callMs, (output, { log }) => {
      cell.addLog(log);
      this.record.readRefereeLog(log);
      this.read(output);
      this.checkProgress();
      seating.onMove?.();
    });
    for (const seat of this.seats) seat?.stop();
    const answers = await Promise.all(this.seats.map(async (seat) => seat?.ended));
    if (this.failure) throw this.failure;
    if (heard && this.waitStatus === undefined) await cell.fail(heard, seating.careful);
    return this.conclude(answers);
  }

  private begin(): void {
    const { cell, pipe, start, seats, run } = this;
    const folder = cell.supervisor.scratchFolder;
    const text = start.options[CASE_OPTION];
    if ((typeof text === 'string') !== takesCase(run))
      throw new RefereeFailure(
        takesCase(run) ? NEEDS_CASES : 'is given cases, and "run" has no {CASE}',
      );
    const filling = {
      ...start,
      relays: seats.map((_, seat) => `${folder}/p${seat + 1}`),
      caseFile: `${folder}/case`,
    };
    const command = cell.launch.command.map((word) => fillPlaceholders(word, filling));
    cell.start(['perl', '-e', HUB, folder, String(seats.length)], start, COMMAND_ENVIRONMENT);
    if (typeof text === 'string') pipe.write(frame(0, 'case', Buffer.from(text)));
    pipe.write(frame(0, 'run', Buffer.from(command.join('\0'))));
  }

  private giveUp(problem: string): void {
    this.failure ??= new RefereeFailure(problem);
    this.pipe.stop();
  }

  private read(output: Buffer): void {
    this.unread = Buffer.concat([this.unread, output]);
    for (let start; (start = this.unread.indexOf(LINE_FEED) + 1) > 0;) {
      const [seat, kind = '', length] = this.unread.toString('latin1', 0, start - 1).split(' ');
      const end = start + Number(length);
      if (!(end <= this.unread.length)) return;
      const bytes = this.unread.subarray(start, end);
      this.unread = this.unread.subarray(end);
      if (seat === '0') this.hearReferee(kind, bytes);
      else this.hearRelay(Number(seat) - 1, kind, bytes);
    }
  }

  private hearReferee(kind: string, bytes: Buffer): void {
    if (kind === 'exit') {
      this.waitStatus = Number(bytes.toString());
      this.pipe.stop();
    } else if ((this.stdoutBytes += bytes.length) <= MAX_OUTPUT_BYTES) this.stdout.push(bytes);
    else this.giveUp(`printed more than ${MAX_OUTPUT_MB} MB`);
  }

  private hearRelay(index: number, kind: string, bytes: Buffer): void {
    const seat = this.seats[index];
    if (kind === 'open' && !seat && index in this.seats) this.seats[index] = this.connect(index);
    else if (kind === 'open' || !seat)
      this.giveUp(`started {P${index + 1}} twice, and a bot plays once in a match`);
    else if (kind === 'end') seat.end();
    else if (kind === 'took') seat.acknowledge(Number(bytes.toString()));
    else if (kind === 'gone') seat.stop();
    else if (!seat.write(bytes)) this.giveUp(`sent {P${index + 1}} more than ${MAX_INPUT_MB} MB`);
  }

  private connect(index: number): RelayedSeat {
    const { pipe, start } = this;
    const send = (kind: string, bytes: Buffer) => pipe.write(frame(index + 1, kind, bytes));
    const limits = {
      budgetMs: this.budgetMs,
      maxLogLength: start.maxLogLength,
      ...(isBatch(this.run) && { maxMoves: 1 }),
    };
    const seat = new RelayedSeat(index, limits, this.seating, (bytes) => send('data', bytes));
    // A failure of the machine's is thrown when the match is wound up.
    seat.ended.then(
      ({ fault }) => send('exit', Buffer.from(fault ? '1' : '0')),
      () => pipe.stop(),
    );
    return seat;
  }

  /** For the whole match. It is the same for every seat, since only an engine's `moveMs` can differ. */
  private get budgetMs(): number {
    return this.start.timeControls?.[0]?.moveMs ?? Infinity;
  }

  /** The limits on moves are the referee's, so a match that stands still is its failure, whoever waits for whom. */
  private checkProgress(): void {
    const { pipe, seats } = this;
    const { callMs } = this.cell.outline.limits;
    const mostQuietMs = Math.min(callMs, MAX_QUIET_MS);
    const mostMs = MAX_QUIET_MS + WALL_PER_CPU * (callMs + seats.length * this.budgetMs);
    const isStill = [pipe, ...seats].every((each) => !each || each.quietMs >= mostQuietMs);
    if (!isStill && performance.now() - this.startedAt < mostMs) return;
    const awaited = seats.findIndex((seat) => seat?.isAwaited);
    const hint =
      awaited < 0 ? '' : `. It may be waiting for {P${awaited + 1}}, with no time limit of its own`;
    this.giveUp(
      (isStill ? `did nothing for ${mostQuietMs} ms` : `did not end the match in ${mostMs} ms`) +
        hint,
    );
  }

  /** Nothing if the referee gave no result because bots failed, and their faults alone decide the match. */
  private resultOf(answers: readonly (Answer | undefined)[]): CommandResult | undefined {
    const { seats, waitStatus = 0 } = this;
    const result = parseCommandResult(
      Buffer.concat(this.stdout).toString(),
      this.cell.log,
      seats.length,
      this.cell.outline.best,
    );
    const isAlone = seats.length === 1;
    if (seats.every((seat) => !seat))
      throw new RefereeFailure(`${describeExit(waitStatus)}, and had started no bot`);
    if (result && (waitStatus === 0 || (isAlone && result.faults[0]))) return result;
    const failed = seats.filter((seat, index) =>
      isAlone ? answers[index]?.fault : seat?.failedInPlay,
    );
    if (failed.length >= Math.max(1, seats.length - 1)) return undefined;
    throw new RefereeFailure(
      waitStatus === 0 ? 'ended without printing scores or ranks' : describeExit(waitStatus),
    );
  }

  private conclude(answers: readonly (Answer | undefined)[]): PlayedMatch {
    const { record, seats } = this;
    const result = this.resultOf(answers);
    const moves = seats.map(
      (seat, index) => (answers[index] && seat?.movesOf(answers[index])) ?? [],
    );
    for (let turn = 0; moves.some((own) => turn < own.length); turn++) {
      record.endTurn();
      for (const [seat, own] of moves.entries()) {
        const [move, fault] = [own[turn], answers[seat]?.fault];
        if (!move) continue;
        record.addMove(seat, move);
        record.addLog(seat, move.log);
        if (fault && turn === own.length - 1 && this.faultCounts(seat, fault, result))
          record.addFault(seat, fault);
      }
    }
    // The referee has ranked a bot that it saw crash, or has reported itself. It knows nothing of our limits.
    const unreported = record.faults.filter(
      ({ seat, kind }) => !result || (kind !== 'crash' && !result.faults[seat]),
    );
    for (const [seat, fault] of result?.faults.entries() ?? [])
      if (fault) record.addFault(seat, fault);
    for (const { key, value, seat } of result?.attributes ?? [])
      record.setAttribute(key, value, seat);
    record.say(this.cell.lastWords);
    return record.finish(
      outcomeOf(result?.places ?? seats.map(() => 0), result?.scores, unreported),
    );
  }

  /** Ludus may or may not see a fault that comes after a bot's last answer, so such a one must change no result. */
  private faultCounts(seat: number, { kind }: Fault, result: CommandResult | undefined): boolean {
    if (isBatch(this.run) || !result || result.faults[seat]) return true;
    const isLosing = result.places.some((place) => place < Number(result.places[seat]));
    return this.seats[seat]?.failedInPlay === true && (kind !== 'crash' || isLosing);
  }
}

export const playCommand = (cell: RefereeCell, start: MatchStart, seating: Seating) =>
  new CommandMatch(cell, start, seating).play();
