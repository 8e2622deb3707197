import type { SetAside } from '@ludus/contracts';
import { counted, visible } from '../ui/format.ts';
import { Notice } from '../ui/marks.tsx';

export function SetAsideNotice({ entries }: { entries: readonly SetAside[] }) {
  const { length } = entries.flatMap(({ matches }) => matches);
  return (
    <Notice tone="warn">
      {counted(length, 'match was', 'matches were')} set aside, and no figure includes{' '}
      {length === 1 ? 'it' : 'them'}. Resume to try again.
      <ul>
        {entries.map(({ pairing, sample, bots, seed, line, reason }) => (
          <li key={`${pairing} ${sample}`}>
            {bots.map(visible).join(' v ')}, {line === undefined ? `seed ${seed}` : `line ${line}`}:{' '}
            {visible(reason)}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
