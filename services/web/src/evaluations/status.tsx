import type { EvaluationListing, EvaluationProgress, Status } from '@ludus/contracts';
import { Badge, type Tone } from '../ui/marks.tsx';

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
