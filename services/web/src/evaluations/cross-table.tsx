import type { Summary } from '@ludus/contracts';
import { count, meetingsIn, percent, scoreOf } from '@ludus/format';
import { useMemo, useState, type CSSProperties } from 'react';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Name } from '../ui/marks.tsx';
import { Card } from '../ui/page.tsx';

/** A larger table is shown a block at a time. */
const BLOCK = 20;

type Meeting = Summary['crossTable'][number];

function Cell({ id, meeting }: { id: string; meeting: Meeting }) {
  const { bot, opponent, wins, draws, losses } = meeting;
  const score = scoreOf(meeting);
  const label = `${bot} against ${opponent}: ${count(wins)} won, ${count(draws)} drawn, ${count(losses)} lost`;
  const heat = {
    '--heat': `var(--seat-${score >= 0.5 ? 0 : 1})`,
    '--share': percent(Math.abs(score - 0.5)),
  };
  return (
    <td className="heat" style={heat as CSSProperties}>
      <Link to={paths.matches(id, { bot, opponent })} title={label} aria-label={label}>
        {Math.round(100 * score)}
      </Link>
    </td>
  );
}

function BlockChoice({
  label,
  bots,
  onChoose,
}: {
  label: string;
  bots: number;
  onChoose: (first: number) => void;
}) {
  const firsts = Array.from({ length: Math.ceil(bots / BLOCK) }, (_, block) => block * BLOCK);
  return (
    <select aria-label={label} onChange={({ target }) => onChoose(Number(target.value))}>
      {firsts.map((first) => (
        <option key={first} value={first}>
          {label} {first + 1}–{Math.min(bots, first + BLOCK)}
        </option>
      ))}
    </select>
  );
}

export function CrossTable({
  id,
  summary: { standings, crossTable },
}: {
  id: string;
  summary: Pick<Summary, 'standings' | 'crossTable'>;
}) {
  const [firstRow, setFirstRow] = useState(0);
  const [firstColumn, setFirstColumn] = useState(0);
  const meetingOf = useMemo(() => meetingsIn(crossTable), [crossTable]);
  const bots = standings.map(({ bot }, index) => ({ bot, rank: index + 1 }));
  const columns = bots.slice(firstColumn, firstColumn + BLOCK);
  const choices = bots.length > BLOCK && (
    <div className="row blocks">
      <BlockChoice label="Rows" bots={bots.length} onChoose={setFirstRow} />
      <BlockChoice label="Columns" bots={bots.length} onChoose={setFirstColumn} />
    </div>
  );
  return (
    <Card title="Cross-table" aside={choices}>
      <div className="scroller">
        <table className="cross-table">
          <thead>
            <tr>
              <td />
              {columns.map(({ bot, rank }) => (
                <th key={bot} scope="col" title={bot} aria-label={bot}>
                  {rank}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {bots.slice(firstRow, firstRow + BLOCK).map(({ bot, rank }) => (
              <tr key={bot}>
                <th scope="row">
                  <span className="muted">{rank}</span> <Name>{bot}</Name>
                </th>
                {columns.map(({ bot: opponent }) => {
                  const meeting = meetingOf(bot, opponent);
                  return meeting ? (
                    <Cell key={opponent} id={id} meeting={meeting} />
                  ) : (
                    <td key={opponent} />
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="note">Each row's share of the points against each column, in per cent.</p>
    </Card>
  );
}
