// What a judging tells each bot's author, as the files of a folder.

import {
  InputError,
  conditionsOf,
  hasEnded,
  makeMatchId,
  nothingIf,
  repeatsProblems,
  rotationsOf,
  tellApart,
  type JudgeSpec,
  type LudusApi,
  type Match,
  type PublicReplay,
  type Series,
  type Verdict,
} from '@ludus/contracts';
import { describeMean, describePassMark, matchesPlayed } from '@ludus/format';
import type { PlayableGame } from '@ludus/games';
import { entrantInSeat } from '@ludus/match';
import path from 'node:path';
import { matchLines } from '../matches/transcript.ts';
import {
  LOGS_DROPPED,
  REPLAY_REMOVED,
  against,
  asLine,
  asText,
  describeFault,
  describeResult,
  reasonOf,
  table,
} from '../text.ts';
import type { JudgingReport } from './documents.ts';

/** In characters of up to four bytes, within the 255 bytes that a file's name may take. */
const NAME_LENGTH = 55;
const WITHHELD = "the opponent's own business";
const NO_POSITIONS =
  'Positions and inputs are left out, as other submissions may still meet the same';

function safeName(name: string): string {
  const safe = name.normalize('NFC').replace(/[^\p{L}\p{M}\p{N} _.@+-]|^[ .-]/gu, '_');
  return Array.from(safe).slice(0, NAME_LENGTH).join('').replace(/[ .]$/, '_');
}

/** Distinct even where letter case is ignored. A name that is safe as it stands has first claim. */
export function folderNames(bots: readonly string[]): Map<string, string> {
  const isChanged = (bot: string) => Number(safeName(bot) !== bot);
  const ordered = bots.toSorted((one, other) => isChanged(one) - isChanged(other));
  const keyOf = (bot: string) => safeName(bot).toUpperCase().toLowerCase();
  const keys = tellApart(ordered.map((bot) => [keyOf(bot)]));
  return new Map(
    ordered.map((bot, index) => [
      bot,
      safeName(bot) + (keys[index] ?? '').slice(keyOf(bot).length),
    ]),
  );
}

/** What an opponent's fault says comes from its source. */
function seenFrom(own: number, replay: PublicReplay): PublicReplay {
  return {
    ...replay,
    faults: replay.faults.map((fault) =>
      fault.seat === own ? fault : { ...fault, message: WITHHELD, source: undefined },
    ),
    substitutions: replay.substitutions.map((entry) =>
      entry.seat === own ? entry : { ...entry, reason: WITHHELD },
    ),
  };
}

/** With cases or a given seed, everyone is judged on the same boards and deals. */
const withholdsSeeds = ({ spec, status, summary: { setAside } }: JudgingReport) =>
  repeatsProblems(spec) || (spec.seedRule === 'given' && !hasEnded({ spec, status, setAside }));

function resultFor(own: number, { seats }: Match, { need }: JudgeSpec): string {
  const seat = seats[own];
  if (!seat) throw new Error(`a match has no seat ${own}`);
  if (need.score !== undefined) {
    if (seat.fault) return 'failure';
    const isReached = need.best === 'lowest' ? seat.score <= need.score : seat.score >= need.score;
    return isReached ? 'reached' : 'short';
  }
  const lead = Math.min(...seats.toSpliced(own, 1).map(({ rank }) => rank)) - seat.rank;
  return lead > 0 ? 'win' : lead < 0 ? 'loss' : 'draw';
}

/** In a game for one, with one set of options, it has no name. */
const nameOf = (series: Series) => (series.opponent ? against(series) : series.set);

function seriesTable({ seats, need }: JudgeSpec, series: readonly Series[]): string {
  if (seats > 1) {
    const rows = series.map((each) => [
      against(each),
      each.wins,
      each.draws,
      each.losses,
      each.verdict,
    ]);
    return table('lrrrl', [['Against', 'Wins', 'Draws', 'Losses', 'Verdict'], ...rows]);
  }
  const rows = series.map(({ set, wins, losses, failures, mean, verdict }) => [
    verdict,
    ...[wins + losses, wins, String(failures), describeMean(mean, need)],
    set,
  ]);
  return table('lrrrrl', [['Verdict', 'Games', 'Reached', 'Failures', 'Mean', ''], ...rows]);
}

type MatchReader = Pick<LudusApi, 'getMatch' | 'getReplay' | 'getLogs'>;

/** As text, since whoever prints the file has a terminal too. */
const fileOf = (name: string, lines: readonly string[]) => ({
  path: name,
  text: `${asText(lines.join('\n'))}\n`,
});

class StudentFolder {
  private readonly faults: string[] = [];

  constructor(
    private readonly api: MatchReader,
    private readonly game: PlayableGame,
    private readonly judging: JudgingReport,
    private readonly verdict: Verdict,
  ) {}

  async *files() {
    const { series, problem, buildOutput } = this.verdict;
    const files = folderNames(series.map(nameOf));
    for (const each of series) {
      // A judging that was stopped early may have any number of games left.
      let left = matchesPlayed(each);
      for (let game = 0; left > 0 && game < this.judging.spec.need.games; game++) {
        for await (const file of this.gameFile(each, game, files.get(nameOf(each)) ?? '')) {
          left--;
          yield file;
        }
      }
    }
    yield fileOf('verdict.txt', this.verdictLines());
    if (problem ?? buildOutput) yield fileOf('build.txt', [(problem ?? buildOutput).trimEnd()]);
    if (this.faults.length > 0) yield fileOf('faults.txt', this.faults);
  }

  /** None for a game that has not been played. */
  private async *gameFile(series: Series, game: number, seriesFolder: string) {
    const { id: evaluation, spec, status } = this.judging;
    const rotations = rotationsOf(
      Array.from({ length: spec.seats }, (_, place) => {
        const wanted = place === 0 ? this.verdict.bot : series.opponent;
        return spec.entrants.find(({ name }) => name === wanted) ?? {};
      }),
    );
    const rotation = rotations[game % rotations.length] ?? 0;
    const id = makeMatchId(evaluation, {
      pairing: series.pairing,
      sample: Math.floor(game / rotations.length),
      rotation,
    });
    const match = await this.api.getMatch(id).catch((error: unknown) => {
      const isWhole = status === 'finished' && this.verdict.setAside === undefined;
      if (!isWhole && error instanceof InputError) return undefined;
      throw error;
    });
    if (!match) return;
    const own = match.seats.findIndex((_, seat) => entrantInSeat(seat, rotation, spec.seats) === 0);
    const number = String(game + 1).padStart(String(spec.need.games).length, '0');
    const file = path.posix.join(
      'games',
      seriesFolder,
      `${number}-${resultFor(own, match, spec)}.txt`,
    );
    const where = series.opponent
      ? ` against ${against(series)}`
      : series.set && ` with ${series.set}`;
    const title = asLine(`Game ${game + 1}${where}, match ${id}`);
    const replay = await this.api.getReplay(id).catch(nothingIf('not-found'));
    if (!replay) {
      yield fileOf(file, [title, '', REPLAY_REMOVED, '', describeResult(match.seats)]);
      const fault = match.seats[own]?.fault;
      if (fault) this.faults.push(...describeFault(file, fault));
      return;
    }
    // A member may judge another's bot, but not read its log.
    const logs = (await this.api.getLogs(id).catch(nothingIf('forbidden'))) ?? [];
    const conditions = conditionsOf(spec, series.pairing, match.options);
    const seed = withholdsSeeds(this.judging) ? null : match.seed;
    const shown = {
      game: this.game,
      conditions,
      match: { seed, seats: match.seats },
      replay: seenFrom(own, replay),
    };
    const ownLogs = logs.filter(({ seat }) => seat === own);

    yield fileOf(file, [
      title,
      ...(replay.logsDropped ? [LOGS_DROPPED] : []),
      ...(seed === null ? [NO_POSITIONS] : []),
      ...matchLines(shown, ownLogs, false),
    ]);
    for (const fault of replay.faults) {
      if (fault.seat === own && !fault.excused) this.faults.push(...describeFault(file, fault));
    }
  }

  private verdictLines(): string[] {
    const { id, game, spec } = this.judging;
    const { bot, verdict, series } = this.verdict;
    const reason = reasonOf(spec, this.verdict);
    return [
      asLine(`${bot}: ${verdict}${reason && ` (${reason})`}`),
      '',
      `${game}, evaluation ${id}`,
      describePassMark(spec),
      ...(series.length > 0 ? ['', seriesTable(spec, series)] : []),
    ];
  }
}

/** A folder for each bot, with nothing in it of another's or of an opponent's source and log. Its files are made as they are read. */
export function feedbackFolders(api: MatchReader, game: PlayableGame, judging: JudgingReport) {
  const names = folderNames(judging.spec.submissions);
  return judging.verdicts.map((verdict) => ({
    name: names.get(verdict.bot) ?? '',
    files: new StudentFolder(api, game, judging, verdict).files(),
  }));
}
