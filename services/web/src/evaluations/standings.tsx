import type { Standing } from '@ludus/contracts';
import {
  AHEAD_HEAD,
  AHEAD_NOTE,
  FIRST_FAULTS_HEAD,
  GAVE_UP_HEAD,
  GAVE_UP_NOTE,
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
  scoreOf,
  splitByGroup,
  whyProvisional,
} from '@ludus/format';
import { paths, type MatchFilter } from '../app/paths.ts';
import { Card, Link } from '../ui/page.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { Name, Owner, interval, signed, visible } from '../ui/text.tsx';

/** A number of an evaluation's matches, which leads to them. */
export function MatchCount({
  id,
  times,
  filter,
}: {
  id: string;
  times: number;
  filter: MatchFilter;
}) {
  if (times === 0) return <span className="muted">0</span>;
  const what = filter.result
    ? { win: 'wins', draw: 'draws', loss: 'losses' }[filter.result]
    : 'faults';
  const label = `${count(times)} ${what} of ${filter.bot ?? 'any bot'}${filter.opponent ? ` against ${filter.opponent}` : ''}`;
  return (
    <Link to={paths.matches(id, filter)} aria-label={label}>
      {count(times)}
    </Link>
  );
}

export function FaultCounts({
  id,
  bot,
  faults,
}: Pick<Standing, 'bot' | 'faults'> & { id: string }) {
  const kinds = Object.entries(faults).filter(([, times]) => times > 0);
  if (kinds.length === 0) return <span className="muted">0</span>;
  return kinds.map(([fault, times]) => (
    <Link key={fault} className="badge" data-tone="bad" to={paths.matches(id, { bot, fault })}>
      {count(times)} {fault}
    </Link>
  ));
}

interface StandingsProps {
  readonly id: string;
  readonly standings: readonly Standing[];
  readonly rated: boolean;
  /** By bot. */
  readonly owners: ReadonlyMap<string, string | undefined> | undefined;
}

function columnsOf({
  id,
  standings,
  rated,
  owners,
}: StandingsProps): (Column<Standing> | false | undefined)[] {
  const unit = standings.find(({ winnings }) => winnings)?.winnings?.unit;
  const results = [
    ['Wins', 'wins', 'win'],
    ['Draws', 'draws', 'draw'],
    ['Losses', 'losses', 'loss'],
  ] as const;
  return [
    rated && { head: '#', className: 'muted rank', cell: (_, index) => index + 1 },
    {
      head: 'Bot',
      className: 'lead',
      cell: ({ bot }) => (
        <>
          <Link to={paths.matches(id, { bot })}>
            <Name>{bot}</Name>
          </Link>
          <Owner name={owners?.get(bot)} />
        </>
      ),
    },
    rated && {
      head: 'Elo',
      className: 'number lead',
      cell: (row) => (matchesPlayed(row) === 0 ? '–' : describeElo(row, signed)),
    },
    rated && {
      head: '95% interval',
      className: 'number muted',
      cell: (row) => (matchesPlayed(row) === 0 ? '–' : describeInterval(row, signed)),
    },
    rated && { head: AHEAD_HEAD, className: 'number', cell: describeAhead },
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
    {
      head: 'Score',
      className: 'number',
      cell: (row) => (matchesPlayed(row) === 0 ? '–' : percent(scoreOf(row))),
    },
    ...results.map(([head, key, result]) => ({
      head,
      className: 'number',
      cell: (row: Standing) => (
        <MatchCount id={id} times={row[key]} filter={{ bot: row.bot, result }} />
      ),
    })),
    standings.some(({ gaveUp }) => gaveUp) && {
      head: GAVE_UP_HEAD,
      className: 'number',
      cell: ({ gaveUp = 0 }) => count(gaveUp),
    },
    { head: 'Faults', className: 'number faults', cell: (row) => <FaultCounts id={id} {...row} /> },
  ];
}

export const PROVISIONAL = `? Provisional: ${whyProvisional()}.`;

export const scarcityNotes = (standings: Parameters<typeof describeScarcity>[0]) =>
  describeScarcity(standings).map((note) => `${visible(note)}.`);

/** What the marks in these ratings mean, and then `more`. */
export function RatingNotes({
  standings,
  more,
}: {
  standings: readonly Standing[];
  more: readonly string[];
}) {
  const notes = [
    ...(standings.some(({ provisional }) => provisional) ? [PROVISIONAL] : []),
    ...scarcityNotes(standings),
    ...more,
  ];
  return (
    <>
      {standings.some(({ aheadOf }) => aheadOf) && <p className="note">{AHEAD_NOTE}.</p>}
      {notes.length > 0 && <p className="note">{notes.join(' ')}</p>}
    </>
  );
}

export function StrayNotes({ standings }: { standings: readonly Standing[] }) {
  return describeStrays(standings).map((note) => (
    <p key={note} className="note">
      {visible(note)}.
    </p>
  ));
}

export function StandingsTable(props: StandingsProps) {
  const { standings, rated } = props;
  const groups = rated ? splitByGroup(standings) : [standings];
  const notes = [
    groups.length > 1 && 'No matches link these groups, so their ratings cannot be compared.',
    standings.some(({ gaveUp }) => gaveUp) && `${GAVE_UP_NOTE}.`,
    standings.some(({ places }) => places) && `${TABLE_NOTE}.`,
  ].filter((note) => typeof note === 'string');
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
      <RatingNotes standings={rated ? standings : []} more={notes} />
      <StrayNotes standings={standings} />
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
