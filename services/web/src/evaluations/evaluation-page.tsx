import {
  InputError,
  allItems,
  finalOf,
  hasStandings,
  whyUnresumable,
  type Evaluation,
  type EvaluationProgress,
} from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { useEffect, useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import { useCaller } from '../account/caller.tsx';
import { api, queries } from '../api/client.ts';
import { useDownload, useToggle } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { BreakdownCard } from '../attributes/breakdown-card.tsx';
import { ActionButton, ConfirmButton } from '../ui/forms.tsx';
import { Link } from '../ui/page.tsx';
import { Failure, Fetched } from '../ui/states.tsx';
import { Notice } from '../ui/text.tsx';
import { JudgingDownloads } from './judging-downloads.tsx';
import { EvaluationView, type Report } from './view.tsx';

const STANDINGS_MS = 1000;
const RECONNECT_MS = 2000;

/** Not an EventSource, which cannot send a token. */
async function listen(
  id: string,
  signal: AbortSignal,
  hear: (progress: EvaluationProgress) => void,
) {
  while (!signal.aborted) {
    try {
      const events = (await api().openEvents(id, signal))
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      for (let event = await events.read(); !event.done; event = await events.read())
        hear(JSON.parse(event.value.data) as EvaluationProgress);
    } catch {
      // The query that runs beside this shows that the server is away.
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/** An evaluation that keeps itself up to date while it runs. */
function useLiveEvaluation(id: string) {
  const [progress, setProgress] = useState<EvaluationProgress>();
  const query = useQuery({
    queryKey: ['evaluation', id],
    queryFn: () => api().getEvaluation(id),
    // Large standings take longer to fetch and to draw.
    refetchInterval: ({ state: { data } }) =>
      data?.status === 'running' && STANDINGS_MS * (1 + data.spec.entrants.length / 50),
  });
  const running = query.data?.status === 'running';
  useEffect(() => {
    if (!running) return;
    const stop = new AbortController();
    void listen(id, stop.signal, (now) => {
      setProgress(now);
      if (now.status !== 'running')
        void queries.invalidateQueries({ queryKey: ['evaluation', id] });
    });
    return () => stop.abort();
  }, [id, running]);
  const { data, error, refetch } = query;
  const newer = running && progress?.status === 'running' && progress.played >= (data?.played ?? 0);
  return { data: data && newer ? { ...data, ...progress } : data, error, refetch };
}

/** The matches page has the rest. */
const MOST_REGRESSIONS = 1000;

/** What only some kinds have. It is fetched again whenever the standings have moved. */
function useDetails({ id, spec, summary, status, unbuilt }: Evaluation) {
  return useQuery({
    queryKey: ['details', id, summary.matches, status, unbuilt],
    placeholderData: (before) => before,
    staleTime: Infinity,
    async queryFn() {
      const verdicts =
        spec.kind === 'judge' ? await allItems((query) => api().listVerdicts(id, query)) : [];
      const wanted = summary.comparison?.opponents && status !== 'running';
      const regressions = wanted
        ? await api().listRegressions(id, { limit: MOST_REGRESSIONS })
        : undefined;
      return { verdicts, regressions };
    },
  });
}

/** A tuning has figures only in the comparison that ends it. */
function ByAttribute({ evaluation: { id, spec, summary, status } }: Pick<Report, 'evaluation'>) {
  const isComparison = spec.kind === 'compare';
  const bots = useMemo(
    () =>
      isComparison
        ? spec.entrants.map(({ name }) => name)
        : summary.standings.map(({ bot }) => bot),
    [isComparison, spec, summary],
  );
  if (spec.kind === 'tune') return null;
  const facts = { id, bots, isComparison, matches: summary.matches };
  return <BreakdownCard {...facts} isRunning={status === 'running'} />;
}

function Live({ evaluation, closing }: Pick<Report, 'evaluation' | 'closing'>) {
  const { id, spec, played } = evaluation;
  // Cancelling or resuming a tuning does the same to its comparison.
  const latest = closing ?? evaluation;
  const { status, waiting } = latest;
  const [, navigate] = useLocation();
  const details = useDetails(latest);
  const isOwn = useCaller().ownsEvaluation(evaluation);
  const csv = useDownload(`${id}${status === 'finished' ? '' : '-so-far'}.csv`, 'text/csv', () =>
    api().readStandingsCsv('evaluations', id),
  );
  const ladder = spec.kind === 'ladder' ? spec.name : finalOf(spec);
  const running = status === 'running';
  const isUnfinished = status !== 'finished' || latest.summary.setAside;
  const canResume = isUnfinished && status !== 'rejected' && !whyUnresumable(latest);
  const toggle = useToggle(() => (running ? api().cancel(id) : api().resume(id, {})));
  const actions = (
    <>
      {played > 0 && (
        <Link className="button" to={paths.matches(id)}>
          Matches
        </Link>
      )}
      {played > 0 && hasStandings(spec) && <ActionButton action={csv}>Download CSV</ActionButton>}
      {isOwn && (running || canResume) && (
        <ActionButton action={toggle}>{running ? 'Cancel' : 'Resume'}</ActionButton>
      )}
      {ladder !== undefined && (
        <Link className="button" to={paths.ladder(ladder)}>
          Go to the ladder {ladder}
        </Link>
      )}
      {isOwn && spec.kind !== 'ladder' && (
        <ConfirmButton
          label="Delete"
          question="Delete this evaluation?"
          act={() => api().deleteEvaluation(id)}
          onDone={() => navigate(paths.evaluations)}
        >
          Its results and replays are deleted with it. The bots stay.
        </ConfirmButton>
      )}
    </>
  );
  return (
    <EvaluationView
      evaluation={evaluation}
      closing={closing}
      {...details.data}
      actions={actions}
      more={<ByAttribute evaluation={latest} />}
    >
      <Failure error={toggle.error ?? details.error ?? csv.error} />
      {waiting && <Notice tone="warn">It is waiting, because {waiting}.</Notice>}
      <JudgingDownloads evaluation={evaluation} />
    </EvaluationView>
  );
}

/** A tuning whose search is over. */
function Closing({ tuning, id }: { tuning: Evaluation; id: string }) {
  const query = useLiveEvaluation(id);
  if (query.error instanceof InputError && query.error.code === 'not-found')
    return <Live evaluation={tuning} />;
  return (
    <Fetched query={query}>{(closing) => <Live evaluation={tuning} closing={closing} />}</Fetched>
  );
}

export function EvaluationPage({ id }: { id: string }) {
  return (
    <Fetched query={useLiveEvaluation(id)}>
      {(evaluation) => {
        const closing = evaluation.summary.tuning?.comparison;
        return closing ? (
          <Closing tuning={evaluation} id={closing} />
        ) : (
          <Live evaluation={evaluation} />
        );
      }}
    </Fetched>
  );
}
