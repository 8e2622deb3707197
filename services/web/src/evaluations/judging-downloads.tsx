import type { Evaluation } from '@ludus/contracts';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useDownload } from '../api/hooks.ts';
import { ActionButton } from '../ui/forms.tsx';
import { Failure } from '../ui/states.tsx';

/** Nothing for another kind, or for a judging that was rejected and has no marks. */
export function JudgingDownloads({ evaluation }: { evaluation: Evaluation }) {
  const { id, spec, status } = evaluation;
  const isOwn = useCaller().ownsEvaluation(evaluation);
  const marks = useDownload(`${id}-marks.csv`, 'text/csv', () => api().readMarks(id));
  const feedback = useDownload(`${id}-feedback.zip`, 'application/zip', () =>
    api().readFeedback(id),
  );
  if (spec.kind !== 'judge' || status === 'rejected') return null;
  return (
    <>
      <div className="row">
        <ActionButton action={marks}>Download marks</ActionButton>
        {isOwn && <ActionButton action={feedback}>Download feedback</ActionButton>}
        <span className="note" role="status">
          {feedback.isPending
            ? 'Writing out every game…'
            : status !== 'finished' && 'It has not finished, so some bots may be undecided.'}
        </span>
      </div>
      <Failure error={marks.error ?? feedback.error} />
    </>
  );
}
