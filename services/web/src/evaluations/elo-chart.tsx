import { boundOf, type Standing } from '@ludus/contracts';
import { describeElo, describeInterval } from '@ludus/format';
import { excerpt } from '@ludus/match';
import { axisY, dot, gridX, link, ruleX, ruleY } from '@observablehq/plot';
import { useCallback } from 'react';
import { Chart } from '../ui/chart.tsx';
import { signed, visible } from '../ui/format.ts';

/** More bots are drawn close together, and named when pointed at. */
const MOST_NAMED = 40;

export function EloChart({ standings }: { standings: readonly Standing[] }) {
  const options = useCallback(
    (width: number) => {
      const named = standings.length <= MOST_NAMED;
      const labelOf = (bot: string) => excerpt(visible(bot), width < 500 ? 12 : 22);
      const colour = ({ group }: Standing) =>
        group === 0 ? 'var(--accent)' : `var(--seat-${group % 10})`;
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
