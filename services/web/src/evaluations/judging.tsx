import type { JudgeSpec, Verdict } from '@ludus/contracts';
import { paths } from '../app/paths.ts';
import { visible } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Badge, Name } from '../ui/marks.tsx';
import { Card } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';

const TONES = { pass: 'good', fail: 'bad', undecided: 'plain' } as const;

const OWNER_COLUMN = { head: 'Owner', cell: ({ owner }: Verdict) => owner && <Name>{owner}</Name> };

function Series({
  id,
  need,
  verdict: { bot, series, problem },
}: {
  id: string;
  need: JudgeSpec['need'];
  verdict: Verdict;
}) {
  if (problem !== null) {
    return (
      <details>
        <summary>It cannot play</summary>
        <pre>{visible(problem)}</pre>
      </details>
    );
  }
  return (
    <div className="row">
      {series.map(({ pairing, opponent, set, wins, verdict }) => (
        <Link
          key={pairing}
          className="badge"
          data-tone={TONES[verdict]}
          to={paths.matches(id, { bot, opponent, pairing: set ? pairing : undefined })}
        >
          <Name>{set ? `${opponent}, ${set}` : opponent}</Name> {wins}/{need.games}
        </Link>
      ))}
    </div>
  );
}

export function JudgingCard({
  id,
  spec: { need },
  verdicts,
}: {
  id: string;
  spec: JudgeSpec;
  verdicts: readonly Verdict[];
}) {
  const passed = verdicts.filter(({ verdict }) => verdict === 'pass').length;
  return (
    <Card
      title="Verdicts"
      aside={
        <span className="note">
          {passed} of {verdicts.length} pass, with {need.wins} wins in {need.games} against each
          opponent
        </span>
      }
    >
      <Table
        label="Verdicts"
        rows={verdicts}
        keyOf={({ bot }) => bot}
        columns={[
          { head: 'Bot', className: 'lead', cell: ({ bot }) => <Name>{bot}</Name> },
          ...(verdicts.some(({ owner }) => owner !== undefined) ? [OWNER_COLUMN] : []),
          {
            head: 'Verdict',
            cell: ({ verdict }) => <Badge tone={TONES[verdict]}>{verdict}</Badge>,
          },
          {
            head: 'Wins',
            className: 'series',
            cell: (verdict) => <Series id={id} need={need} verdict={verdict} />,
          },
        ]}
      />
    </Card>
  );
}
