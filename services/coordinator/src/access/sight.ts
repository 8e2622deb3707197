// Logs, a fault's message and a compiler's words come from a bot's source. Of other people's bots, only
// the kind of trouble shows.

import {
  InputError,
  type Evaluation,
  type EvaluationProgress,
  type Fault,
  type LadderBot,
  type Match,
  type PublicReplay,
  type Verdict,
} from '@ludus/contracts';

export const WITHHELD = "the details need the token of the bot's owner, or an admin's";

export function withoutDetails<Full extends Fault>(fault: Full): Full {
  return { ...fault, message: WITHHELD, source: undefined };
}

/** What one caller may see of one evaluation. */
export class Sight {
  static readonly ALL = new Sight('all', true);
  static readonly NONE = new Sight(new Map(), false);

  constructor(
    /** Whether the caller may look into each entrant, by its name in the evaluation. */
    private readonly bots: ReadonlyMap<string, boolean> | 'all',
    private readonly ownsEvaluation: boolean,
  ) {}

  sees(bot: string | undefined): boolean {
    return this.bots === 'all' || (bot !== undefined && this.bots.get(bot) === true);
  }

  progress<Full extends EvaluationProgress>(progress: Full): Full {
    const { status, error, owner } = progress;
    return {
      ...progress,
      owner: this.ownsEvaluation ? owner : undefined,
      error: status === 'rejected' ? this.rejection(error ?? '') : error && this.mishap(error),
    };
  }

  evaluation(evaluation: Evaluation): Evaluation {
    if (this.bots === 'all') return evaluation;
    const { standings, tuning, setAside } = evaluation.summary;
    const summary = {
      ...evaluation.summary,
      standings: standings.map((standing) => this.firstFault(standing.bot, standing)),
      ...(setAside && {
        setAside: setAside.map((entry) => ({ ...entry, reason: this.mishap(entry.reason) })),
      }),
      ...(tuning && { tuning: this.firstFault(evaluation.spec.entrants[0]?.name, tuning) }),
    };
    return { ...this.progress(evaluation), summary };
  }

  verdict(verdict: Verdict): Verdict {
    // One that is no entrant was never uploaded, and its problem is in the judge's own words.
    if (this.bots === 'all' || (this.bots.get(verdict.bot) ?? this.ownsEvaluation)) return verdict;
    return {
      ...this.firstFault(verdict.bot, verdict),
      problem: verdict.problem && WITHHELD,
      buildOutput: verdict.buildOutput && WITHHELD,
    };
  }

  ladderBot<Full extends LadderBot>(bot: Full): Full {
    if (this.sees(bot.bot)) return bot;
    const standing = bot.standing && this.firstFault(bot.bot, bot.standing);
    return { ...bot, problem: bot.problem && WITHHELD, standing };
  }

  match(match: Match): Match {
    if (this.bots === 'all') return match;
    const seats = match.seats.map((seat) =>
      seat.fault && !this.sees(seat.bot) ? { ...seat, fault: withoutDetails(seat.fault) } : seat,
    );
    return { ...match, seats };
  }

  replay({ seats }: Match, replay: PublicReplay): PublicReplay {
    const isOwn = ({ seat }: { seat: number }) => this.sees(seats[seat]?.bot);
    return {
      ...replay,
      faults: replay.faults.map((fault) => (isOwn(fault) ? fault : withoutDetails(fault))),
      substitutions: replay.substitutions.map((substitution) =>
        isOwn(substitution) ? substitution : { ...substitution, reason: WITHHELD },
      ),
    };
  }

  requireSeat({ id, seats }: Match): void {
    if (!seats.some(({ bot }) => this.sees(bot)))
      throw new InputError(`none of your bots played in match ${id}`, 'forbidden');
  }

  logs<Entry extends { seat: number }>({ seats }: Match, logs: readonly Entry[]): Entry[] {
    return logs.filter(({ seat }) => this.sees(seats[seat]?.bot));
  }

  private firstFault<Full extends { firstFault: Fault | null }>(
    bot: string | undefined,
    record: Full,
  ): Full {
    if (!record.firstFault || this.sees(bot)) return record;
    return { ...record, firstFault: withoutDetails(record.firstFault) };
  }

  /** A worker's own words, which may name its files or quote a bot's output. */
  private mishap(words: string): string {
    return this.ownsEvaluation ? words : "workers failed on it; its owner's token shows how";
  }

  /** The error starts with its bot's name. One name may be made to look like the start of another. */
  private rejection(error: string): string {
    if (this.bots === 'all') return error;
    const meant = [...this.bots.keys()].filter((name) => error.startsWith(`bot "${name}": `));
    if (meant.length > 0 && meant.every((name) => this.sees(name))) return error;
    const culprit = meant.length === 1 ? `bot "${meant.join()}"` : 'a bot or the game';
    return `${culprit} cannot play; ${WITHHELD}`;
  }
}
