import { boundOf, type Standing, type Summary } from '@ludus/contracts';
import {
  describeElo,
  describeInterval,
  describeResults,
  meetingsIn,
  percent,
  scoreOf,
} from '@ludus/format';
import { seatColour } from '@ludus/games/pictures';
import { excerpt } from '@ludus/match';
import { axisY, dot, gridX, link, ruleX, ruleY } from '@observablehq/plot';
import { useCallback, useMemo, useState, type CSSProperties, type PropsWithChildren } from 'react';
import { paths } from '../app/paths.ts';
import { Chart } from '../ui/chart.tsx';
import { Card, Link } from '../ui/page.tsx';
import { Name, signed, visible } from '../ui/text.tsx';

/** More bots are drawn close together, and named when pointed at. */
const MOST_NAMED = 40;

function EloChart({ standings }: { standings: readonly Standing[] }) {
  const options = useCallback(
    (width: number) => {
      const named = standings.length <= MOST_NAMED;
      const labelOf = (bot: string) => excerpt(visible(bot), width < 500 ? 12 : 22);
      const colour = ({ group }: Standing) => (group === 0 ? 'var(--accent)' : seatColour(group));
      const title = (row: Standing) =>
        `${visible(row.bot)}\n${describeElo(row, signed)} (${describeInterval(row, signed)})`;
      const openEnd = (row: Standing) => (boundOf(row) === 'lower' ? row.eloHigh : row.eloLow);
      return {
        height: named ? 40 + standings.length * (standings.length > 8 ? 24 : 42) : 520,
        marginTop: 0,
        marginRight: 26,
        marginLeft: named
          ? 24 + 7.5 * Math.max(...standings.map(({ bot }) => labelOf(bot).length))
          : 10,
        x: {
          label: null,
          nice: true,
          ticks: Math.floor(width / 110),
          tickSize: 0,
          tickFormat: (elo: number) => signed(elo),
        },
        y: { domain: standings.map(({ bot }) => bot), axis: null },
        color: { type: 'identity' as const },
        marks: [
          gridX({ ticks: Math.floor(width / 110), stroke: 'var(--line)', strokeOpacity: 1 }),
          ruleX([0], { stroke: 'var(--line-strong)' }),
          named
            ? axisY({
                label: null,
                tickSize: 0,
                tickFormat: labelOf,
                fill: 'var(--text)',
                fontSize: 13,
              })
            : null,
          ruleY(standings, {
            y: 'bot',
            x1: (row: Standing) => (boundOf(row) === 'upper' ? row.elo : row.eloLow),
            x2: (row: Standing) => (boundOf(row) === 'lower' ? row.elo : row.eloHigh),
            stroke: colour,
            strokeOpacity: 0.35,
            strokeWidth: named ? 8 : 1.5,
            strokeLinecap: 'round',
          }),
          link(standings.filter(boundOf), {
            y: 'bot',
            x1: 'elo',
            x2: openEnd,
            stroke: colour,
            strokeDasharray: '3 3',
            markerEnd: 'arrow',
          }),
          dot(standings, {
            y: 'bot',
            x: 'elo',
            r: named ? 4.5 : 1.5,
            stroke: colour,
            fill: (row: Standing) => (row.provisional ? 'var(--surface)' : colour(row)),
            title,
            tip: true,
          }),
        ],
      };
    },
    [standings],
  );
  return (
    <Chart label="Each bot's Elo and its 95% interval, as in the standings" options={options} />
  );
}

/** A larger table is shown a block at a time. */
const BLOCK = 20;

type Meeting = Summary['crossTable'][number];

function Cell({ id, meeting }: { id: string; meeting: Meeting }) {
  const { bot, opponent } = meeting;
  const score = scoreOf(meeting);
  const label = `${bot} against ${opponent}: ${describeResults(meeting)}`;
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

/** The Elo chart, and beside or under it the cross-table that `children` has. */
export function RatingCharts({
  standings,
  children,
}: PropsWithChildren<{ standings: readonly Standing[] }>) {
  return (
    <div className={standings.length <= 6 ? 'columns' : 'stack'}>
      <Card title="Elo, with 95% intervals">
        <EloChart standings={standings} />
      </Card>
      {children}
    </div>
  );
}
