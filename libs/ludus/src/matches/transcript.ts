import {
  endingOf,
  groupByTurn,
  withheldTranscript,
  type Conditions,
  type Match,
  type PublicReplay,
} from '@ludus/contracts';
import { counted } from '@ludus/format';
import { Playthrough, remarkOnMove, type PlayableGame } from '@ludus/games';
import { firstDifference, positions, type LogEntry, type Seat, type Turn } from '@ludus/match';
import { asLine, describeFault, describeGivingUp, describeResult, table } from '../text.ts';
import { exchangesOfMatch, partingOfExchanges, seatLetter } from './exchanges.ts';

export interface ShownMatch {
  readonly game: PlayableGame;
  readonly conditions: Conditions;
  readonly match: Pick<Match, 'seed' | 'seats'>;
  readonly replay: PublicReplay;
}

function describeAction(
  { game, conditions }: ShownMatch,
  turn: Turn | undefined,
  seat: Seat,
): string {
  const action = turn?.[seat] ?? null;
  return action === null ? '-' : game.describeAction(action, conditions.options);
}

const setupOf = ({ conditions: { options }, match: { seats, seed } }: ShownMatch) =>
  seed === null ? undefined : { seats: seats.length, options, seed };

/** None without the seed. */
function positionsOf(shown: ShownMatch) {
  const setup = setupOf(shown);
  return setup ? positions(shown.game.rules, setup, shown.replay) : [];
}

/** Draws the ends of rounds that a turn went past, which no position of the match holds. */
function passedRoundsOf(shown: ShownMatch) {
  const { game, replay } = shown;
  const setup = setupOf(shown);
  let playthrough: Playthrough | undefined;
  return function* (turn: number, first: number, reached: number): Generator<string> {
    if (!setup) return;
    playthrough ??= new Playthrough(game, setup, replay);
    for (let round = first; round < reached; round++)
      yield* ['', ...game.drawText(playthrough.at({ turn, round }).state)];
  };
}

function drawAfter(shown: ShownMatch, wanted: number): string[] {
  for (const { turn, state } of positionsOf(shown))
    if (turn === wanted) return shown.game.drawText(state);
  return [];
}

const botIn = ({ match }: ShownMatch, seat: Seat) => match.seats[seat]?.bot ?? '';

const deedOf = (shown: ShownMatch, turn: number, seat: Seat) =>
  turn === 0
    ? 'start'
    : describeAction(shown, shown.replay.turns[turn - 1], seat) + remarkOnMove(shown.replay, turn);

function cpuTime({ replay }: ShownMatch, turn: number, seat: Seat): string {
  return `${((replay.cpuMicros[seat]?.[turn] ?? 0) / 1000).toFixed(2).padStart(8)} ms`;
}

type Layout = (turn: number) => string[];

/** For seats that act at once: a line a turn, with a column for each. */
function sideBySide(shown: ShownMatch): Layout {
  return (turn) => {
    const cells = shown.match.seats.map(
      (_, seat) =>
        `${seatLetter(seat)} ${deedOf(shown, turn, seat).padEnd(6)}${cpuTime(shown, turn, seat)}`,
    );
    return [`${String(turn).padStart(4)}  ${cells.join('    ')}`];
  };
}

/** For seats that take turns: a line for each that started, moved or failed. */
function oneByOne(shown: ShownMatch): Layout {
  const { match, replay } = shown;
  const faultsOn = groupByTurn(replay.faults);
  const actorsOn = (turn: number) =>
    [...match.seats.keys()].filter(
      (seat) =>
        turn === 0 ||
        (replay.turns[turn - 1]?.[seat] ?? null) !== null ||
        faultsOn(turn).some((fault) => fault.seat === seat),
    );
  const nameWidth = Math.max(...match.seats.map(({ bot }) => asLine(bot).length));
  const turnWidth = Math.max(4, String(replay.turns.length).length);
  let deedWidth = 0;
  for (let turn = 0; turn <= replay.turns.length; turn++) {
    for (const seat of actorsOn(turn))
      deedWidth = Math.max(deedWidth, deedOf(shown, turn, seat).length);
  }
  return (turn) =>
    actorsOn(turn).map((seat) =>
      [
        String(turn).padStart(turnWidth),
        `${seatLetter(seat)} ${asLine(botIn(shown, seat)).padEnd(nameWidth)}`,
        deedOf(shown, turn, seat).padEnd(deedWidth) + cpuTime(shown, turn, seat),
      ].join('  '),
    );
}

function remarksOf(shown: ShownMatch, logs: readonly LogEntry[]): (turn: number) => string[] {
  const logsOn = groupByTurn(logs);
  const substitutionsOn = groupByTurn(shown.replay.substitutions);
  const faultsOn = groupByTurn(shown.replay.faults);
  return (turn) =>
    [
      ...logsOn(turn).flatMap(({ seat, text }) =>
        text
          .replace(/\r?\n$/, '')
          .split(/\r?\n/)
          .map((line) => `${seatLetter(seat)}| ${line}`),
      ),
      ...substitutionsOn(turn).map(({ seat, reason }) =>
        asLine(`${seatLetter(seat)}'s move was substituted: ${reason}`),
      ),
      ...faultsOn(turn).flatMap((fault) => {
        const bot = botIn(shown, fault.seat);
        if (fault.gaveUp) return describeGivingUp(bot, turn);
        if (!fault.excused) return describeFault(bot, fault);
        return asLine(`${bot} has finished, which is no fault: ${fault.message}`);
      }),
    ].map((line) => `      ${line}`);
}

function ending({ match: { seats }, replay }: ShownMatch): string[] {
  const after = `After ${counted(replay.turns.length, 'turn')}:`;
  if (seats.length <= 2) return [`${after} ${describeResult(seats)}`];
  const rows = [...seats.entries()]
    .toSorted(([, one], [, other]) => one.rank - other.rank)
    .map(([seat, { rank, bot, score, fault }]) => [
      rank,
      seatLetter(seat),
      bot,
      score,
      fault?.kind ?? '',
    ]);
  return [after, table('rllrl', [['#', 'Seat', 'Bot', 'Score', 'Fault'], ...rows])];
}

/** The start, every turn with its CPU time, log and faults, the end, and the result. Without the seed, no position or input. */
export function* matchLines(
  shown: ShownMatch,
  logs: readonly LogEntry[],
  everyBoard: boolean,
): Generator<string> {
  const { game, match, replay } = shown;
  const remarksOn = remarksOf(shown, logs);
  let layout: Layout | undefined;
  const drawPassedRounds = passedRoundsOf(shown);
  let lastRound = 1;
  yield match.seats.map(({ bot }, seat) => `${seatLetter(seat)} = ${asLine(bot)}`).join(', ');
  if (shown.conditions.referee) {
    const transcript =
      match.seed === null ? withheldTranscript(replay.transcript) : replay.transcript;
    yield* exchangesOfMatch({ ...shown, replay: { ...replay, transcript } }, remarksOn);
    yield* ending(shown);
    return;
  }
  if (match.seed === null) {
    const layout = oneByOne(shown);
    yield '';
    for (let turn = 0; turn <= replay.turns.length; turn++)
      yield* [...layout(turn), ...remarksOn(turn)];
    yield '';
  }
  for (const { turn, state } of positionsOf(shown)) {
    layout ??= (game.rules.toAct(state).length > 1 ? sideBySide : oneByOne)(shown);
    const round = game.rounds?.numberOf(state) ?? 1;
    // A position itself says how the round before it ended, but the last one speaks of its own.
    const isLast = turn === replay.turns.length;
    const passed =
      round > lastRound + (isLast ? 0 : 1) ? drawPassedRounds(turn, lastRound, round) : [];
    if (turn === 0) yield* [...passed, '', ...game.drawText(state), ''];
    yield* [...layout(turn), ...remarksOn(turn)];
    if (turn > 0 && (everyBoard || round !== lastRound || isLast))
      yield* [...passed, '', ...game.drawText(state), ''];
    lastRound = round;
  }
  yield* ending(shown);
}

export function isSameMatch(one: ShownMatch, other: ShownMatch): boolean {
  return (
    firstDifference(one.replay.turns, other.replay.turns) === undefined &&
    endingOf(one.match.seats) === endingOf(other.match.seats)
  );
}

/** Nothing if it was not this seat's turn, or if another's fault ended the match before its move. */
function moveOrFault(shown: ShownMatch, turn: number, seat: number): string | undefined {
  const actions = shown.replay.turns[turn - 1];
  // The move comes first, since some games let a bot play on after a fault.
  if ((actions?.[seat] ?? null) !== null) return describeAction(shown, actions, seat);
  const fault = shown.replay.faults.findLast((each) => each.seat === seat && each.turn <= turn);
  if (!fault) return undefined;
  return fault.excused ? 'no move' : `a fault (${fault.kind})`;
}

function partingAt(before: ShownMatch, now: ShownMatch, turn: number): string[] {
  if (before.conditions.referee) return partingOfExchanges(before, now, turn);
  const changes = before.match.seats.flatMap(({ bot }, seat) => {
    const [old, changed] = [moveOrFault(before, turn, seat), moveOrFault(now, turn, seat)];
    if (old === undefined || changed === undefined || old === changed) return [];
    return `${asLine(bot)} (${seatLetter(seat)}) played ${old}, and now plays ${changed}`;
  });
  return [
    '',
    `The first move that differs is on turn ${turn}, from this position:`,
    '',
    ...drawAfter(before, turn - 1),
    '',
    ...changes,
  ];
}

/** Where two plays of one match part, if their moves do, and how each ended. */
export function describeDifference(
  before: ShownMatch,
  now: ShownMatch,
  turn: number | undefined,
): string[] {
  const faults = now.match.seats.flatMap(({ bot, fault }) =>
    fault ? describeFault(bot, fault) : [],
  );
  if (isSameMatch(before, now)) return [describeResult(now.match.seats), ...faults];
  return [
    ...(turn === undefined ? [] : partingAt(before, now, turn)),
    '',
    `Before: ${describeResult(before.match.seats)}`,
    `Now:    ${describeResult(now.match.seats)}`,
    ...faults,
  ];
}
