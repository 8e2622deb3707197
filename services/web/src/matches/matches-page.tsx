import type { Evaluation } from '@ludus/contracts';
import { count, countedMatches } from '@ludus/format';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { api } from '../api/client.ts';
import { usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { titleOf } from '../evaluations/status.tsx';
import { visible } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Failure, Fetched, MoreButton } from '../ui/states.tsx';
import { FilterControls } from './filter-controls.tsx';
import { describeFilter, parseFilter, type Filter } from './filter.ts';
import { MatchTable } from './match-table.tsx';
import './matches.css';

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
