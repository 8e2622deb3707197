// Plays matches in which some bot is a process. The match loop runs here, and each bot elsewhere.
// For a user's game the loop runs in an isolate host, so that the game cannot hang this process.

import type { Conditions, ParameterValues } from '@ludus/contracts';
import type { GameCatalog } from '@ludus/games';
import {
  firstDifference,
  keepLog,
  playAsync,
  type Answer,
  type Exchange,
  type LogLimits,
  type Replay,
} from '@ludus/match';
import { seedAndRotation, type Seeding } from '@ludus/match/node';
import type { GameCode } from '@ludus/programs';
import type { IsolateSlot } from '../isolate/slot.ts';
import {
  Doubt,
  SLICE_BYTES,
  SLICE_MS,
  Suspicion,
  bySeat,
  recordOf,
  setupOf,
  type Played,
} from '../match-record.ts';
import type { PlayerPool } from './player-pool.ts';
import type { Player } from './player.ts';

const SILENCE: Answer = { reply: '', cpuMs: 0, log: '', fault: undefined };

export interface Seated {
  /** Players with one key can stand in for each other. */
  readonly key: string;
  open(): Promise<Player>;
}

export interface TableRange {
  readonly conditions: Conditions;
  readonly members: readonly Seated[];
  /** By member, in place of the values that it declares. */
  readonly parameters?: readonly ParameterValues[] | undefined;
  readonly seed: Seeding;
  /** Numbers of matches; `end` is not played. */
  readonly first: number;
  readonly end: number;
  readonly games: GameCatalog;
  /** These two are for a user's game. */
  readonly game: GameCode | undefined;
  readonly referee?: IsolateSlot | undefined;
  readonly onMove?: (() => void) | undefined;
}

interface Attempt {
  readonly played: Played;
  readonly turns: Replay['turns'];
  /** About its first fault that a repeat may clear. */
  readonly doubt: { readonly reason: string; readonly turn: number } | undefined;
}

function withLastWords(replay: Replay, lastWords: readonly string[], limits: LogLimits): Replay {
  if (!lastWords.some(Boolean)) return replay;
  const logs = lastWords.flatMap((words, seat) => {
    const log = keepLog(seat, limits);
    for (const entry of replay.logs) if (entry.seat === seat) log.add(entry.turn, entry.text);
    if (words) log.add(replay.turns.length, words);
    return log.entries;
  });
  return { ...replay, logs };
}

async function playMatch(
  { games, game, conditions, referee, parameters, onMove }: TableRange,
  byMember: readonly Player[],
  { seed, rotation }: { seed: number; rotation: number },
  careful: boolean,
  signal: AbortSignal,
): Promise<Attempt> {
  const suspects = new Map<number, string>();
  const players = bySeat(byMember, rotation);
  const seats = players.map((player, seat) => {
    player.sit(seat, seed, careful, parameters?.[byMember.indexOf(player)]);
    return { player, held: [] as string[], stopped: false };
  });
  // Messages wait for the next prompt. That saves a round trip each, and a bot that fails while
  // listening is found out at a turn that does not depend on timing.
  const carry = ({ seat: index, message }: Exchange) => {
    const seat = seats[index];
    if (!seat) throw new Error(`there is no seat ${index}`);
    seat.held.push(message.text);
    if (message.reply === 'none') return SILENCE;
    const noted = (answer: Answer) => {
      seat.stopped = answer.fault !== undefined;
      onMove?.();
      return answer;
    };
    return seat.player
      .ask(seat.held.splice(0), message.reply, onMove)
      .then(noted, (error: unknown) => {
        if (!(error instanceof Suspicion)) throw error;
        suspects.set(index, error.message);
        return noted(error.answer);
      });
  };
  const protocols = players.map(({ protocol }) => protocol);
  const aliases = players.map(({ alias }) => alias);
  const inIsolate = protocols.map(({ transport }) => transport.kind === 'function');
  const played = await (referee
    ? referee.referee(game, { conditions, seed, inIsolate }, carry, signal)
    : playAsync({ ...setupOf(games, conditions, seed, protocols), aliases }, carry));
  const logs = {
    maxLogLength: conditions.limits.logKb * 1024,
    logsFromTurn: conditions.logsFromTurn,
  };
  const lastWords = await Promise.all(
    seats.map(({ player, held, stopped }) => player.leave(stopped ? undefined : held)),
  );
  const { turns, faults } = played.replay;
  const [suspect, reason = ''] = [...suspects][0] ?? [];
  const doubted = faults.findLast(({ seat }) => seat === suspect);
  return {
    played: recordOf({ ...played, replay: withLastWords(played.replay, lastWords, logs) }, seed),
    turns,
    doubt: doubted && { reason, turn: doubted.turn },
  };
}

/** One range of matches, with players that it borrows from the pool. */
export class Table {
  /** By member. */
  private readonly players: (Player | undefined)[] = [];

  constructor(
    private readonly pool: PlayerPool,
    private readonly range: TableRange,
    private readonly onDoubt: (reason: string) => void,
    private readonly signal: AbortSignal,
  ) {}

  /** The range's matches in order: all of them, or at least one whole sample. */
  async play(): Promise<Played[]> {
    const { members, first, end } = this.range;
    const dismiss = () => this.dismiss();
    this.signal.addEventListener('abort', dismiss);
    try {
      const played: Played[] = [];
      const stopAt = performance.now() + SLICE_MS;
      for (let index = first, bytes = 0; index < end; index++) {
        const spent = performance.now() > stopAt || bytes > SLICE_BYTES;
        if (spent && index > first && index % members.length === 0) break;
        const match = await this.settle(index);
        played.push(match);
        bytes += match.replay.length;
      }
      this.players.splice(0).forEach((player, member) => {
        if (player) this.pool.giveBack(members[member]?.key ?? '', player);
      });
      return played;
    } finally {
      this.signal.removeEventListener('abort', dismiss);
      this.dismiss();
    }
  }

  private async settle(index: number): Promise<Played> {
    const repeat = (reason: string) => {
      this.onDoubt(reason);
      this.dismiss();
      return this.attempt(index, true);
    };
    let first: Attempt;
    try {
      first = await this.attempt(index, false);
    } catch (error) {
      if (error instanceof Doubt) return (await repeat(error.message)).played;
      throw error;
    }
    if (!first.doubt) return first.played;
    const second = await repeat(first.doubt.reason);
    // A repeat that goes another way clears nothing, or a bot about to lose could ask for a new match.
    const partedAt = firstDifference(first.turns, second.turns) ?? Infinity;
    return partedAt >= first.doubt.turn ? second.played : first.played;
  }

  private async attempt(index: number, careful: boolean): Promise<Attempt> {
    const { members } = this.range;
    const start = seedAndRotation(this.range.seed, index, members.length);
    const players = await this.gather(careful);
    // Ending the sandboxes looks like the bots' fault.
    return playMatch(this.range, players, start, careful, this.signal).finally(() =>
      this.signal.throwIfAborted(),
    );
  }

  private async gather(fresh: boolean): Promise<Player[]> {
    const { players, pool, signal } = this;
    signal.throwIfAborted();
    const gathered = this.range.members.map(async (member, index) => {
      const last = players[index] ?? (fresh ? undefined : pool.take(member.key));
      if (last?.usable) return (players[index] = last);
      if (last) pool.discard(last);
      return (players[index] = pool.adopt(await member.open()));
    });
    // All of them, so that none is still starting when a failure dismisses the rest.
    await Promise.allSettled(gathered);
    signal.throwIfAborted();
    return Promise.all(gathered);
  }

  private dismiss(): void {
    for (const player of this.players.splice(0)) if (player) this.pool.discard(player);
  }
}
