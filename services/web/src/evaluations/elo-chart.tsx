import type { Standing } from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import { axisY, dot, gridX, ruleX, ruleY } from '@observablehq/plot';
import { useCallback } from 'react';
import { Chart } from '../ui/chart.tsx';
import { interval, signed, visible } from '../ui/format.ts';

/** More bots are drawn close together, and named when pointed at. */
const MOST_NAMED = 40;

type Rated = Pick<Standing, 'bot' | 'elo' | 'eloLow' | 'eloHigh' | 'provisional' | 'group'>;

export function EloChart({ standings }: { standings: readonly Rated[] }) {
  const options = useCallback(
    (width: number) => {
      const named = standings.length <= MOST_NAMED;
      const labelOf = (bot: string) => excerpt(visible(bot), width < 500 ? 12 : 22);
      const colour = ({ group }: Rated) =>
        group === 0 ? 'var(--accent)' : `var(--seat-${group % 10})`;
      const title = ({ bot, elo, eloLow, eloHigh }: Rated) =>
        `${visible(bot)}\n${signed(elo)} (${interval(eloLow, eloHigh)})`;
      return {
        height: named ? 40 + standings.length * (standings.length > 8 ? 24 : 42) : 520,
        marginTop: 0,
        marginLeft: named
          ? 16 + 7.5 * Math.max(...standings.map(({ bot }) => labelOf(bot).length))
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
            x1: 'eloLow',
            x2: 'eloHigh',
            stroke: colour,
            strokeOpacity: 0.35,
            strokeWidth: named ? 8 : 1.5,
            strokeLinecap: 'round',
          }),
          dot(standings, {
            y: 'bot',
            x: 'elo',
            r: named ? 4.5 : 1.5,
            stroke: colour,
            fill: (row: Rated) => (row.provisional ? 'var(--surface)' : colour(row)),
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
