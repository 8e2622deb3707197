import {
  parseBotReference,
  type EvaluationListing,
  type EvaluationProgress,
  type LadderListing,
  type Status,
} from '@ludus/contracts';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/page.tsx';
import type { Column } from '../ui/table.tsx';
import { Badge, Name, type Tone } from '../ui/text.tsx';
import { KINDS, finalTitle } from './kinds.ts';

const TONES: Record<Status | LadderListing['status'], Tone> = {
  running: 'accent',
  resting: 'plain',
  paused: 'warn',
  finished: 'plain',
  cancelled: 'warn',
  failed: 'bad',
  rejected: 'bad',
};

const VERDICT_TONES = { stronger: 'good', 'not-stronger': 'bad', inconclusive: 'warn' } as const;

/** A finished comparison shows its verdict. */
export function StatusBadge({
  status,
  test,
  waiting,
}: Pick<EvaluationProgress, 'status' | 'test'> & { waiting?: string | null }) {
  if (waiting) return <Badge tone="warn">waiting</Badge>;
  if (status !== 'finished' || !test) return <Badge tone={TONES[status]}>{status}</Badge>;
  return <Badge tone={VERDICT_TONES[test.verdict]}>{test.verdict.replace('-', ' ')}</Badge>;
}

export function LadderStatus({ status }: Pick<LadderListing, 'status'>) {
  return <Badge tone={TONES[status]}>{status}</Badge>;
}

function pageOf({ id, kind, bots, game, ladder }: EvaluationListing): string {
  if (!KINDS[kind].hasPage) return paths.bot(game, parseBotReference(bots[0] ?? '').name);
  return ladder ? paths.ladder(ladder) : paths.evaluation(id);
}

/** Names an evaluation in a table, and leads to its page. */
export const BOTS_COLUMN: Column<EvaluationListing> = {
  head: 'Bots',
  cell(row) {
    const { id, kind, bots, game, ladder, owner } = row;
    const { name, titleOf } = KINDS[kind];
    return (
      <>
        <Link className="lead" to={pageOf(row)}>
          <Name>{ladder ?? finalTitle(row.finalOf) ?? (titleOf(bots) || id)}</Name>
        </Link>
        <div className="note">
          <Name>{[name, game, owner && `by ${owner}`].filter(Boolean).join(' · ')}</Name>
        </div>
      </>
    );
  },
};
