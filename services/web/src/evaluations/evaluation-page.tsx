import { InputError, allPages, whyUnresumable, type Evaluation } from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { useCaller } from '../account/caller.ts';
import { api } from '../api/client.ts';
import { useToggle } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { useOwners } from '../bots/owners.ts';
import { ConfirmButton } from '../ui/forms.tsx';
import { Link } from '../ui/link.tsx';
import { Notice } from '../ui/marks.tsx';
import { Failure, Fetched } from '../ui/states.tsx';
import { useLiveEvaluation } from './live.ts';
import { EvaluationView, type Report } from './view.tsx';

/** The matches page has the rest. */
const MOST_REGRESSIONS = 1000;

/** What only some kinds have. It is fetched again whenever the standings have moved. */
function useDetails({ id, spec, summary, status, unbuilt }: Evaluation) {
  return useQuery({
    queryKey: ['details', id, summary.matches, status, unbuilt],
    placeholderData: (before) => before,
    staleTime: Infinity,
    async queryFn() {
      const verdicts = [];
      if (spec.kind === 'judge')
        for await (const page of allPages((query) => api().listVerdicts(id, query)))
          verdicts.push(...page);
      const wanted = summary.comparison?.opponents && status !== 'running';
      const regressions = wanted
        ? await api().listRegressions(id, { limit: MOST_REGRESSIONS })
        : undefined;
      return { verdicts, regressions };
    },
  });
}

function Live({ evaluation, closing }: Pick<Report, 'evaluation' | 'closing'>) {
  const { id, spec, played } = evaluation;
  // Cancelling or resuming a tuning does the same to its comparison.
  const latest = closing ?? evaluation;
  const { status, waiting } = latest;
  const [, navigate] = useLocation();
  const details = useDetails(latest);
  const isOwn = useCaller().ownsEvaluation(evaluation);
  const owners = useOwners(
    evaluation.game,
    latest.spec.entrants.map(({ name, bot }) => ({ label: name, registered: bot })),
  );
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
      {isOwn && (running || canResume) && (
        <button className="button" disabled={toggle.isPending} onClick={() => toggle.mutate()}>
          {running ? 'Cancel' : 'Resume'}
        </button>
      )}
      {spec.kind === 'ladder' && (
        <Link className="button" to={paths.ladder(spec.name)}>
          Go to the ladder {spec.name}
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
      owners={owners}
      {...details.data}
      actions={actions}
    >
      <Failure error={toggle.error ?? details.error} />
      {waiting && <Notice tone="warn">It is waiting, because {waiting}.</Notice>}
    </EvaluationView>
  );
}

/** A tuning whose search is over. */
function Closing({ tuning, id }: { tuning: Evaluation; id: string }) {
  const query = useLiveEvaluation(id);
  if (query.error instanceof InputError && query.error.refusal === 'not-found')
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
