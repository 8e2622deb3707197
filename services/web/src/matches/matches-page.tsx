import type { Evaluation, Match } from '@ludus/contracts';
import { count, countedMatches } from '@ludus/format';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { CSSProperties } from 'react';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { api } from '../api/client.ts';
import { usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { titleOf } from '../evaluations/listing.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Failure, Fetched, MoreButton } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Badge, Name, visible } from '../ui/text.tsx';
import { FilterControls, describeFilter, parseFilter, type Filter } from './filter.tsx';
import './matches.css';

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

/** A plain link could not send the token. */
async function download(id: string, query: Filter): Promise<void> {
  const csv = await api().readMatchesCsv(id, { ...query, unbroken: false });
  const href = URL.createObjectURL(new Blob([new Uint8Array(csv)], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: `${id}-matches.csv` }).click();
  // Some browsers read it only after the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Why a count that led here may be larger than the list. */
function caveatOf({ spec }: Evaluation, { bot, opponent, result, fault }: Filter) {
  if (spec.seats > 2 && bot !== undefined && (result ?? opponent))
    return 'The standings and the cross-table count a match once for each seat of another bot, so they can show more than are listed.';
  if (fault && bot !== undefined && (spec.seats > 2 || spec.kind === 'list'))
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
  const csv = useMutation({ mutationFn: () => download(id, query) });

  const evaluation = about.data;
  const names = evaluation?.spec.entrants.map(({ name }) => name) ?? [];
  const title = evaluation ? visible(titleOf(evaluation.spec.kind, names)) : '';
  const filtered = Object.values<unknown>(filter).some((value) => value !== undefined);
  const caveat = evaluation && caveatOf(evaluation, filter);
  const kept = evaluation && describeFilter(filter, evaluation.spec.seats);
  const running = evaluation?.status === 'running';
  return (
    <Page
      title="Matches"
      crumbs={[
        { label: 'Evaluations', to: paths.evaluations },
        { label: title || id, to: paths.evaluation(id) },
      ]}
      actions={
        <>
          {running && (
            <button className="button" onClick={() => void matches.refetch()}>
              Refresh
            </button>
          )}
          <button
            className="button"
            disabled={csv.isPending || !matches.data?.length}
            onClick={() => csv.mutate()}
          >
            {csv.isPending ? 'Downloading…' : 'Download CSV'}
          </button>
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
