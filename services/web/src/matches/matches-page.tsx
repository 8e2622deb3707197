import type { Evaluation, Match } from '@ludus/contracts';
import {
  count,
  countedMatches,
  describeAttributes,
  describeMatchScore,
  describeTurn,
} from '@ludus/format';
import { seatColour } from '@ludus/games/pictures';
import { excerpt } from '@ludus/match';
import { useQuery } from '@tanstack/react-query';
import type { CSSProperties } from 'react';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { api } from '../api/client.ts';
import { useDownload, usePages } from '../api/hooks.ts';
import { paths, type MatchFilter } from '../app/paths.ts';
import { KINDS, evaluationTitle } from '../evaluations/kinds.ts';
import { ActionButton } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Failure, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, numberColumn } from '../ui/table.tsx';
import { Badge, Name, visible, withMinus } from '../ui/text.tsx';
import { FilterControls, describeFilter, parseFilter } from './filter.tsx';
import './matches.css';

/** The fault that was asked for, or else the bot's own, or else the first. */
function turnToShow({ seats }: Match, filter: MatchFilter): number | undefined {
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
          className="dotted"
          data-first={decided && rank === 1}
          style={{ '--tone': seatColour(seat) } as CSSProperties}
        >
          <Name>{bot}</Name>
          <span className="muted">
            <span className="for-screen-readers">score </span>
            {withMinus(describeMatchScore(score))}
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
              {fault.kind} {describeTurn(fault.turn)}
            </Link>
          )}
        </li>
      ))}
    </ol>
  );
}

function AttributeValues({ match }: { match: Match }) {
  const text = describeAttributes(match).join(' · ');
  return (
    text && (
      <p className="note attribute-values" title={visible(text)}>
        {excerpt(visible(text), 160)}
      </p>
    )
  );
}

/** Of the bot that the filter names. Among more than two seats, the rank of each that it had. */
function Outcome({ match: { seats }, filter }: { match: Match; filter: MatchFilter }) {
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

function MatchTable({ matches, filter }: { matches: readonly Match[]; filter: MatchFilter }) {
  return (
    <Table<Match>
      className="match-list"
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
        {
          head: 'Seats and scores',
          cell: (match) => (
            <>
              <Seats match={match} />
              <AttributeValues match={match} />
            </>
          ),
        },
        matches[0]?.line !== undefined &&
          numberColumn(
            'Line',
            ({ line, tag }) => <Name>{[line, tag ?? []].flat().join(' · ')}</Name>,
            'muted',
          ),
        numberColumn('Turns', ({ turns }) => count(turns)),
      ]}
    />
  );
}

/** Why a count that led here may be larger than the list. */
function caveatOf({ spec }: Evaluation, { bot, opponent, result, fault }: MatchFilter) {
  if (spec.seats > 2 && bot !== undefined && (result ?? opponent))
    return 'The standings and the cross-table count a match once for each seat of another bot, so they can show more than are listed.';
  if (fault && bot !== undefined && (spec.seats > 2 || KINDS[spec.kind].variesByMatch))
    return 'A bot that fails in several seats has several faults in one match.';
  return undefined;
}

export function MatchesPage({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const filter = parseFilter(new URLSearchParams(useSearch()));
  const query = { ...filter, counted: filter.counted ?? true };
  const about = useQuery({ queryKey: ['evaluation', id], queryFn: () => api().getEvaluation(id) });
  const matches = usePages(['matches', id, query], (page) =>
    api().listMatches(id, { ...query, ...page }),
  );
  const csv = useDownload(`${id}-matches.csv`, 'text/csv', () =>
    api().readMatchesCsv(id, { ...query, unbroken: false, attributes: query.where && true }),
  );

  const evaluation = about.data;
  const filtered = Object.values<unknown>(filter).some((value) => value !== undefined);
  const caveat = evaluation && caveatOf(evaluation, filter);
  const kept = evaluation && describeFilter(filter, evaluation.spec.seats);
  const running = evaluation?.status === 'running';
  return (
    <Page
      title="Matches"
      crumbs={[
        { label: 'Evaluations', to: paths.evaluations },
        { label: evaluation ? evaluationTitle(evaluation) : id, to: paths.evaluation(id) },
      ]}
      actions={
        <>
          {running && (
            <button className="button" onClick={() => void matches.refetch()}>
              Refresh
            </button>
          )}
          <ActionButton action={csv} disabled={!matches.data?.length}>
            {csv.isPending ? 'Downloading…' : 'Download CSV'}
          </ActionButton>
        </>
      }
    >
      <Failure error={csv.error ?? (matches.error ? null : about.error)} />
      {evaluation && (
        <Card>
          <FilterControls
            evaluation={evaluation}
            filter={filter}
            onChange={(changes) =>
              navigate(paths.matches(id, { ...filter, ...changes }), { replace: true })
            }
          />
        </Card>
      )}
      <Card>
        <Fetched query={matches}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty
                title={filtered ? 'No match fits these filters' : 'No matches have been played'}
                action={filtered && <Link to={paths.matches(id)}>Show all matches</Link>}
              >
                {running && 'More are being played.'}
              </Empty>
            ) : (
              <>
                <p className="note">
                  <span role="status">
                    {matches.hasNextPage
                      ? `The first ${count(rows.length)} matches`
                      : countedMatches(rows.length)}
                    {running && ' so far'}
                    {kept && ` in which ${visible(kept)}`}.
                  </span>{' '}
                  {caveat}
                </p>
                <MatchTable matches={rows} filter={filter} />
              </>
            )
          }
        </Fetched>
        <MoreButton query={matches} />
      </Card>
    </Page>
  );
}
