import type { LadderHistory } from '@ludus/contracts';
import { count, describeElo, describeInterval } from '@ludus/format';
import { areaY, dot, gridY, line, pointer, tip } from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { Chart } from '../ui/chart.tsx';
import { signed, toMoment, visible } from '../ui/format.ts';
import { Name } from '../ui/marks.tsx';

interface HistoryChartProps {
  readonly history: LadderHistory;
  /** What each version's line is called, in the legend's order. Lines of one name share a colour. */
  readonly names: ReadonlyMap<string, string>;
  readonly withIntervals: boolean;
}

const colourAt = (place: number) => `var(--seat-${place % 10})`;

export function HistoryChart({ history, names, withIntervals }: HistoryChartProps) {
  const { rows, legend } = useMemo(() => {
    const past = history.points.flatMap(({ at, matches, ratings }) =>
      ratings.map((rating) => ({ ...rating, at, matches })),
    );
    const drawn = new Set(past.map(({ bot }) => bot));
    const legend = [...new Set([...names].flatMap(([bot, name]) => (drawn.has(bot) ? name : [])))];
    const colourOf = (bot: string) => colourAt(legend.indexOf(names.get(bot) ?? bot));
    return { legend, rows: past.map((row) => ({ ...row, colour: colourOf(row.bot) })) };
  }, [history, names]);

  const options = useCallback(
    (width: number) => {
      const place = { x: 'matches', y: 'elo' };
      const lasts = [...new Map(rows.map((row) => [row.bot, row])).values()];
      const title = (row: (typeof rows)[number]) =>
        [
          visible(row.bot),
          `${describeElo(row, signed)} (${describeInterval(row, signed)})`,
          `after ${count(row.matches)} matches, ${toMoment(row.at)}`,
        ].join('\n');
      const band = { x: 'matches', y1: 'eloLow', y2: 'eloHigh', z: 'bot', fill: 'colour' };
      return {
        height: width < 500 ? 240 : 300,
        marginLeft: 50,
        marginRight: 28,
        marginBottom: 38,
        x: { label: 'Matches on the ladder', ticks: Math.floor(width / 130), tickSize: 0 },
        y: { label: null, nice: true, ticks: 6, tickSize: 0, tickFormat: (y: number) => signed(y) },
        color: { type: 'identity' as const },
        marks: [
          gridY({ ticks: 6, stroke: 'var(--line)', strokeOpacity: 1 }),
          withIntervals ? areaY(rows, { ...band, fillOpacity: 0.15 }) : null,
          line(rows, { ...place, z: 'bot', stroke: 'colour', strokeWidth: 2 }),
          dot(lasts, { ...place, r: 3, fill: 'colour' }),
          tip(rows, pointer({ ...place, title })),
        ],
      };
    },
    [rows, withIntervals],
  );
  return (
    <>
      <Chart label={`How the Elo of ${legend.join(', ')} has moved`} options={options} />
      <div className="row legend note">
        {legend.map((name, place) => (
          <span key={name}>
            <i style={{ background: colourAt(place) }} /> <Name>{name}</Name>
          </span>
        ))}
      </div>
    </>
  );
}
