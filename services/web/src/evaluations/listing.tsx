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

const TONES: Record<Status, Tone> = {
  running: 'accent',
  finished: 'plain',
  cancelled: 'warn',
  failed: 'bad',
  rejected: 'bad',
};

const VERDICT_TONES = { stronger: 'good', 'not-stronger': 'bad', inconclusive: 'warn' } as const;

const KINDS: Partial<Record<string, string>> = {
  tournament: 'Tournament',
  compare: 'Comparison',
  judge: 'Judging',
  list: 'List',
  tune: 'Tuning',
  ladder: 'Ladder',
  build: 'Build',
};

export const kindName = (kind: EvaluationListing['kind']) => KINDS[kind] ?? kind;

/** A finished comparison shows its verdict. */
export function StatusBadge({ progress }: { progress: EvaluationProgress }) {
  const { status, test, waiting } = progress;
  if (waiting) return <Badge tone="warn">waiting</Badge>;
  if (status !== 'finished' || !test) return <Badge tone={TONES[status]}>{status}</Badge>;
  return <Badge tone={VERDICT_TONES[test.verdict]}>{test.verdict.replace('-', ' ')}</Badge>;
}

export function titleOf(kind: EvaluationListing['kind'], bots: readonly string[]): string {
  // A tuning's first two entrants are NAME+ and NAME-.
  if (kind === 'tune') return bots[0]?.slice(0, -1) ?? '';
  if (kind === 'compare' || bots.length === 2) return bots.slice(0, 2).join(' vs ');
  return bots.length > 4
    ? `${bots.slice(0, 3).join(', ')} and ${bots.length - 3} more`
    : bots.join(', ');
}

const STATUS_TONES: Record<LadderListing['status'], Tone> = {
  running: 'accent',
  resting: 'plain',
  paused: 'warn',
};

export function LadderStatus({ status }: Pick<LadderListing, 'status'>) {
  return <Badge tone={STATUS_TONES[status]}>{status}</Badge>;
}

function pageOf(row: Pick<EvaluationListing, 'id' | 'kind' | 'bots' | 'game' | 'ladder'>): string {
  const { id, kind, bots, game, ladder } = row;
  if (kind === 'build') return paths.bot(game, parseBotReference(bots[0] ?? '').name);
  return ladder ? paths.ladder(ladder) : paths.evaluation(id);
}

/** Names an evaluation in a table, and leads to its page. */
export const BOTS_COLUMN: Column<EvaluationListing> = {
  head: 'Bots',
  cell: ({ id, kind, bots, game, ladder, owner }) => (
    <>
      <Link className="lead" to={pageOf({ id, kind, bots, game, ladder })}>
        <Name>{ladder ?? (titleOf(kind, bots) || id)}</Name>
      </Link>
      <div className="note">
        <Name>{[kindName(kind), game, owner && `by ${owner}`].filter(Boolean).join(' · ')}</Name>
      </div>
    </>
  ),
};
