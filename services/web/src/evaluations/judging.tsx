import type { JudgeSpec, Verdict } from '@ludus/contracts';
import {
  count,
  describePassMark,
  describeResults,
  describeTotals,
  whyUndecidable,
} from '@ludus/format';
import { paths } from '../app/paths.ts';
import { Card, Link } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';
import { Badge, Name, visible } from '../ui/text.tsx';

const TONES = { pass: 'good', fail: 'bad', undecided: 'plain' } as const;

interface JudgingProps {
  readonly id: string;
  readonly spec: JudgeSpec;
}

function Series({ id, spec, judged }: JudgingProps & { judged: Verdict }) {
  const { bot, series, problem } = judged;
  const obstacle = whyUndecidable(spec, judged);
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
      {series.map(({ pairing, opponent, set, wins, draws, losses, verdict }) => {
        const played = wins + draws + losses;
        const left = spec.need.games - played;
        return (
          <Link
            key={pairing}
            className="badge"
            data-tone={TONES[verdict]}
            title={describeResults({ wins, draws, losses })}
            to={paths.matches(id, { bot, opponent, pairing: set ? pairing : undefined })}
          >
            <Name>{set ? `${opponent}, ${set}` : opponent}</Name> {count(wins)}/{count(played)}
            {left > 0 && `, ${count(left)} unplayed`}
          </Link>
        );
      })}
      {obstacle && <span className="note">{obstacle}</span>}
    </div>
  );
}

export function JudgingCard({
  id,
  spec,
  verdicts,
}: JudgingProps & { verdicts: readonly Verdict[] }) {
  const hasOwners = verdicts.some(({ owner }) => owner !== undefined);
  return (
    <Card title="Verdicts" aside={<span className="note">{describeTotals(verdicts)}</span>}>
      <Table
        label="Verdicts"
        rows={verdicts}
        keyOf={({ bot }) => bot}
        columns={[
          { head: 'Bot', className: 'lead', cell: ({ bot }) => <Name>{bot}</Name> },
          hasOwners && { head: 'Owner', cell: ({ owner }) => owner && <Name>{owner}</Name> },
          {
            head: 'Verdict',
            cell: ({ verdict }) => <Badge tone={TONES[verdict]}>{verdict}</Badge>,
          },
          {
            head: 'Won of those played',
            className: 'series',
            cell: (verdict) => <Series id={id} spec={spec} judged={verdict} />,
          },
        ]}
      />
      <p className="note">{describePassMark(spec)}.</p>
    </Card>
  );
}
