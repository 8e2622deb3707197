import { describePlace, type SetAside } from '@ludus/contracts';
import { counted } from '@ludus/format';
import { visible } from '../ui/format.ts';
import { Notice } from '../ui/marks.tsx';

export function SetAsideNotice({ entries }: { entries: readonly SetAside[] }) {
  const { length } = entries.flatMap(({ matches }) => matches);
  return (
    <Notice tone="warn">
      {counted(length, 'match was', 'matches were')} set aside, and no figure includes{' '}
      {length === 1 ? 'it' : 'them'}. Resume to try again.
      <ul>
        {entries.map((entry) => (
          <li key={`${entry.pairing} ${entry.sample}`}>
            {entry.bots.map(visible).join(' v ')}, {describePlace(entry)}: {visible(entry.reason)}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
