import type { Match } from '@ludus/contracts';
import { count } from '@ludus/format';
import type { CSSProperties } from 'react';
import { paths } from '../app/paths.ts';
import { visible } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Badge, Name } from '../ui/marks.tsx';
import { Table } from '../ui/table.tsx';
import type { Filter } from './filter.ts';

const SEAT_COLOURS = 10;

/** The fault that was asked for, or else the bot's own, or else the first. */
function turnToShow({ seats }: Match, filter: Filter): number | undefined {
  const faults = seats.flatMap(({ bot, fault }) => (fault ? { bot, ...fault } : []));
  const closeness = ({ bot, kind }: (typeof faults)[number]) =>
    2 * Number(bot === filter.bot) + Number(kind === filter.fault);
  return faults.sort((one, other) => closeness(other) - closeness(one) || one.turn - other.turn)[0]
    ?.turn;
}

function Seats({ match: { id, seats } }: { match: Match }) {
  const decided = seats.some(({ rank }) => rank > 1);
  return (
    <ol className="match-seats">
      {seats.map(({ bot, rank, score, fault, gaveUp }, seat) => (
        <li
          key={seat}
          data-first={decided && rank === 1}
          style={{ '--seat': `var(--seat-${seat % SEAT_COLOURS})` } as CSSProperties}
        >
          <Name>{bot}</Name>
          <span className="muted">
            <span className="for-screen-readers">score </span>
            {count(score).replace('-', '−')}
            <span className={seats.length > 2 ? 'note' : 'for-screen-readers'}> (rank {rank})</span>
          </span>
          {gaveUp && <Badge>gave up</Badge>}
          {fault && (
            <Link
              className="badge"
              data-tone="bad"
              title={visible(fault.message)}
              to={paths.match(id, fault.turn)}
            >
              {fault.kind} {fault.turn === 0 ? 'at start-up' : `on turn ${count(fault.turn)}`}
            </Link>
          )}
        </li>
      ))}
    </ol>
  );
}

/** Of the bot that the filter names. Among more than two seats, the rank of each that it had. */
function Outcome({ match: { seats }, filter }: { match: Match; filter: Filter }) {
  const own = seats
    .filter(({ bot }) => bot === filter.bot)
    .map(({ rank }) => rank)
    .sort((one, other) => one - other);
  const rival = seats.find(({ bot }) => bot !== filter.bot);
  const [best] = own;
  if (best === undefined || !rival) return null;
  if (seats.length > 2) {
    return (
      <Badge tone={own.every((rank) => rank === 1) ? 'good' : 'plain'}>
        {own.length > 1 ? 'ranks' : 'rank'} {own.join(', ')} of {seats.length}
      </Badge>
    );
  }
  if (best === rival.rank) return <Badge>drawn</Badge>;
  return best < rival.rank ? <Badge tone="good">won</Badge> : <Badge tone="bad">lost</Badge>;
}

export function MatchTable({ matches, filter }: { matches: readonly Match[]; filter: Filter }) {
  return (
    <div className="match-list">
      <Table
        label="Matches"
        rows={matches}
        keyOf={({ id }) => id}
        columns={[
          {
            head: 'Replay',
            cell: (match) => (
              <Link to={paths.match(match.id, turnToShow(match, filter))} aria-label={match.id}>
                <span className="wide-only">{match.evaluation}-</span>
                {match.id.slice(match.evaluation.length + 1)}
              </Link>
            ),
          },
          filter.bot !== undefined && {
            head: 'Result',
            cell: (match) => <Outcome match={match} filter={filter} />,
          },
          { head: 'Seats and scores', cell: (match) => <Seats match={match} /> },
          matches[0]?.line !== undefined && {
            head: 'Line',
            className: 'number muted',
            cell: ({ line, tag }) => <Name>{[line, tag ?? []].flat().join(' · ')}</Name>,
          },
          { head: 'Turns', className: 'number', cell: ({ turns }) => count(turns) },
        ]}
      />
    </div>
  );
}
