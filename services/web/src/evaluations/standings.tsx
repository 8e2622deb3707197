import { ranksOf, type Cases, type Standing } from '@ludus/contracts';
import {
  AHEAD_HEAD,
  AHEAD_NOTE,
  FIRST_FAULTS_HEAD,
  GAVE_UP_HEAD,
  GAVE_UP_NOTE,
  SCORE_HEADS,
  TABLE_NOTE,
  count,
  describeAhead,
  describeElo,
  describeInterval,
  describeScarcity,
  describeSource,
  describeStrays,
  describeTurn,
  matchesPlayed,
  percent,
  placesFor,
  scoreCells,
  scoreNotes,
  scoreOf,
  splitByGroup,
  whyProvisional,
  type Results,
  type Signed,
} from '@ludus/format';
import { FAULT_KINDS } from '@ludus/match';
import { paths, type MatchFilter } from '../app/paths.ts';
import { Card, Link } from '../ui/page.tsx';
import { Table, numberColumn, type Column } from '../ui/table.tsx';
import { Name, Notes, Owner, interval, signed, visible, withMinus } from '../ui/text.tsx';

const RESULTS = [
  { head: 'Wins', past: 'Won', field: 'wins', result: 'win' },
  { head: 'Draws', past: 'Drawn', field: 'draws', result: 'draw' },
  { head: 'Losses', past: 'Lost', field: 'losses', result: 'loss' },
] as const;

const ZERO = <span className="muted">0</span>;

/** A number of an evaluation's matches, which leads to them. `what` they are is for screen readers. */
export function matchCount(id: string, times: number, what: string, filter: MatchFilter) {
  if (times === 0) return ZERO;
  const label = `${count(times)} ${what} of ${filter.bot ?? 'any bot'}${filter.opponent ? ` against ${filter.opponent}` : ''}`;
  return (
    <Link to={paths.matches(id, filter)} aria-label={label}>
      {count(times)}
    </Link>
  );
}

/** A bot's results in the evaluation `id`. Without one they are a sum over several, and lead nowhere. */
type PlacedResults = Results & { id?: string; bot?: string; opponent?: string };

/** Wins, draws and losses. A row without results of its own has dashes. */
export function resultColumns<Row>(
  resultsOf: (row: Row) => PlacedResults | undefined,
  heads: 'head' | 'past' = 'head',
): Column<Row>[] {
  return RESULTS.map(({ [heads]: head, field, result }) =>
    numberColumn(head, (row) => {
      const results = resultsOf(row);
      if (!results) return '–';
      const { id, bot, opponent, [field]: times } = results;
      return id ? matchCount(id, times, field, { bot, opponent, result }) : count(times);
    }),
  );
}

type StandingOf<Row> = (row: Row) => Standing | null;

/** A row without a standing has no rating yet. */
export function ratingColumns<Row>(standingOf: StandingOf<Row>): Column<Row>[] {
  const cell =
    (describe: (standing: Standing, sign: Signed) => string, none: string) => (row: Row) => {
      const standing = standingOf(row);
      return standing ? describe(standing, signed) : none;
    };
  return [
    numberColumn('Elo', cell(describeElo, '–'), 'lead'),
    numberColumn('95% interval', cell(describeInterval, '–'), 'muted'),
    numberColumn(AHEAD_HEAD, cell(describeAhead, '')),
  ];
}

/** For a game for one. */
export function scoreColumns<Row>(
  rows: readonly Row[],
  standingOf: StandingOf<Row>,
): Column<Row>[] {
  const places = placesFor(rows.flatMap((row) => standingOf(row) ?? []));
  const looks = ['lead', '', 'muted'];
  const cellAt = (place: number) => (row: Row) => {
    const standing = standingOf(row);
    const text = (standing && scoreCells(standing, places)[place]) ?? '-';
    return text === '-' ? '–' : text.split(' ').map(withMinus).join(' ');
  };
  return [
    ...SCORE_HEADS.map((head, place) => numberColumn(head, cellAt(place), looks[place])),
    numberColumn(AHEAD_HEAD, (row) => describeAhead(standingOf(row) ?? { aheadOf: null })),
  ];
}

function faultCounts(id: string, standing: Standing | null) {
  const kinds = FAULT_KINDS.filter((kind) => standing?.faults[kind]);
  if (!standing || kinds.length === 0) return ZERO;
  const { bot, faults } = standing;
  return kinds.map((fault) => (
    <Link key={fault} className="badge" data-tone="bad" to={paths.matches(id, { bot, fault })}>
      {count(faults[fault])} {fault}
    </Link>
  ));
}

/** With the times that a bot gave up, if any of `rows` has. */
export function faultColumns<Row>(id: string, rows: readonly Row[], standingOf: StandingOf<Row>) {
  return [
    rows.some((row) => standingOf(row)?.gaveUp) &&
      numberColumn<Row>(GAVE_UP_HEAD, (row) => count(standingOf(row)?.gaveUp ?? 0)),
    numberColumn<Row>('Faults', (row) => faultCounts(id, standingOf(row)), 'faults'),
  ];
}

interface StandingsProps {
  readonly id: string;
  readonly standings: readonly Standing[];
  readonly rated: boolean;
}

function rankColumn(standings: readonly Standing[]): Column<Standing> {
  const ranks = ranksOf(standings.filter((row) => row.score ?? matchesPlayed(row)));
  return { head: '#', className: 'muted rank', cell: ({ bot }) => ranks.get(bot) };
}

const botColumn = (id: string): Column<Standing> => ({
  head: 'Bot',
  className: 'lead',
  cell: ({ bot, owner }) => (
    <>
      <Link to={paths.matches(id, { bot })}>
        <Name>{bot}</Name>
      </Link>
      <Owner name={owner} />
    </>
  ),
});

function columnsOf({ id, standings, rated }: StandingsProps): (Column<Standing> | false)[] {
  const unit = standings.find(({ winnings }) => winnings)?.winnings?.unit;
  return [
    rated && rankColumn(standings),
    botColumn(id),
    ...(rated ? ratingColumns((row: Standing) => (matchesPlayed(row) > 0 ? row : null)) : []),
    unit !== undefined && {
      head: unit,
      className: 'number',
      cell: ({ winnings }) =>
        winnings && (
          <>
            {signed(winnings.mean, 2)}{' '}
            {winnings.low !== null && (
              <span className="muted">({interval(winnings.low, winnings.high, 2)})</span>
            )}
          </>
        ),
    },
    numberColumn('Score', (row) => (matchesPlayed(row) === 0 ? '–' : percent(scoreOf(row)))),
    ...resultColumns((row: Standing) => ({ ...row, id })),
    ...faultColumns(id, standings, (row) => row),
  ];
}

export const PROVISIONAL = `? Provisional: ${whyProvisional()}`;

interface NotesProps {
  readonly standings: readonly Standing[];
  readonly rated: boolean;
  /** Sentences without their full stops. */
  readonly more: readonly (string | false)[];
}

/** What the signs in these standings mean, and then `more`. */
export function StandingsNotes({ standings, rated, more }: NotesProps) {
  const ratings = rated ? standings : [];
  const notes = [
    ratings.some(({ provisional }) => provisional) && PROVISIONAL,
    ...describeScarcity(ratings),
    ...more,
  ];
  return (
    <>
      <Notes notes={[ratings.some(({ aheadOf }) => aheadOf) && AHEAD_NOTE]} />
      <Notes notes={notes} />
      {describeStrays(standings).map((note) => (
        <Notes key={note} notes={[note]} />
      ))}
    </>
  );
}

export function StandingsTable(props: StandingsProps) {
  const { standings, rated } = props;
  const groups = rated ? splitByGroup(standings) : [standings];
  const notes = [
    groups.length > 1 && 'No matches link these groups, so their ratings cannot be compared',
    standings.some(({ gaveUp }) => gaveUp) && GAVE_UP_NOTE,
    standings.some(({ places }) => places) && TABLE_NOTE,
  ];
  return (
    <>
      {groups.map((rows, index) => (
        <div key={index} className="stack">
          {groups.length > 1 && <h3>Group {index + 1}</h3>}
          <Table
            label="Standings"
            columns={columnsOf(props)}
            rows={rows}
            keyOf={({ bot }) => bot}
          />
        </div>
      ))}
      <StandingsNotes standings={standings} rated={rated} more={notes} />
    </>
  );
}

/** The standings of a game for one. */
export function ScoreTable({
  id,
  standings,
  cases,
}: Omit<StandingsProps, 'rated'> & { cases: Cases | undefined }) {
  const columns = [
    rankColumn(standings),
    botColumn(id),
    ...scoreColumns(standings, (row) => row),
    numberColumn<Standing>('Matches', ({ bot, score }) =>
      matchCount(id, score?.matches ?? 0, 'matches', { bot }),
    ),
    numberColumn<Standing>('Failures', (row) => faultCounts(id, row), 'faults'),
  ];
  return (
    <>
      <Table label="Standings" columns={columns} rows={standings} keyOf={({ bot }) => bot} />
      <Notes notes={scoreNotes(standings, cases)} />
      <StandingsNotes standings={standings} rated={false} more={[]} />
    </>
  );
}

export function FirstFaults({
  title = FIRST_FAULTS_HEAD,
  standings,
}: {
  title?: string;
  standings: readonly Pick<Standing, 'bot' | 'firstFault'>[];
}) {
  const faults = standings.flatMap(({ bot, firstFault }) =>
    firstFault ? { bot, ...firstFault } : [],
  );
  if (faults.length === 0) return null;
  return (
    <Card title={title}>
      {faults.map(({ bot, kind, turn, message, source, match }) => (
        <div key={bot} className="stack fault">
          <Link to={paths.match(match, turn)}>
            <Name>{bot}</Name>: {kind} {describeTurn(turn)}
          </Link>
          <pre>{visible(message + (source ? `\n${describeSource(source)}` : ''))}</pre>
        </div>
      ))}
    </Card>
  );
}
