import type { Activity, LadderBot, LadderListing } from '@ludus/contracts';
import { visible } from '../ui/format.ts';
import { Badge, type Tone } from '../ui/marks.tsx';

const STATUS_TONES: Record<LadderListing['status'], Tone> = {
  running: 'accent',
  resting: 'plain',
  paused: 'warn',
};

const ACTIVITY_TONES: Record<Activity, Tone> = {
  building: 'accent',
  playing: 'accent',
  queued: 'plain',
  settled: 'good',
  spent: 'good',
  'no-opponent': 'warn',
  'no-worker': 'warn',
  paused: 'warn',
  out: 'plain',
};

export function LadderStatus({ status }: Pick<LadderListing, 'status'>) {
  return <Badge tone={STATUS_TONES[status]}>{status}</Badge>;
}

/** Why a bot is or is not playing. */
export function BotActivity({ bot: { activity, membership, reason } }: { bot: LadderBot }) {
  const tone = membership === 'aside' ? 'bad' : ACTIVITY_TONES[activity];
  return (
    <span className="activity" data-tone={tone}>
      {visible(reason)}
    </span>
  );
}
