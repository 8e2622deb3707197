import { isTunable, type Parameter, type TuneSpec, type Tuning } from '@ludus/contracts';
import { count } from '@ludus/format';
import { dot, gridY, line, pointerX, ruleY, tip } from '@observablehq/plot';
import { useCallback } from 'react';
import { Chart } from '../ui/chart.tsx';
import { Card } from '../ui/page.tsx';
import { Name } from '../ui/text.tsx';

interface ChartProps {
  readonly parameter: Parameter & { min: number; max: number };
  readonly planned: number;
  readonly tuning: Tuning;
}

function ParameterChart({ parameter, planned, tuning }: ChartProps) {
  const { name, value: start, min, max, integer } = parameter;
  const { history, generations } = tuning;
  const now = tuning.values[name] ?? start;
  const options = useCallback(
    (width: number) => {
      const noted = history?.values[name] ?? [];
      const last = { generation: generations, value: now };
      const points = [
        { generation: 0, value: start },
        ...noted.map((value, at) => ({ generation: history?.generations[at], value })),
        last,
      ];
      const place = { x: 'generation', y: 'value' };
      const title = ({ generation, value }: typeof last) =>
        `${value} after generation ${count(generation)}`;
      const ticks = integer ? Math.min(4, max - min) : 4;
      return {
        height: 160,
        marginTop: 12,
        marginBottom: 36,
        x: {
          label: 'Generation',
          domain: [0, planned],
          ticks: Math.min(planned, Math.floor(width / 70)),
          tickFormat: count,
          tickSize: 0,
        },
        y: { label: null, domain: [min, max], ticks, tickFormat: '~g', tickSize: 0 },
        marks: [
          gridY({ ticks, stroke: 'var(--line)', strokeOpacity: 1 }),
          ruleY([start], { stroke: 'var(--muted)', strokeDasharray: '3 3' }),
          line(points, { ...place, stroke: 'var(--accent)', strokeWidth: 2 }),
          dot([last], { ...place, r: 3, fill: 'var(--accent)' }),
          tip(points, pointerX({ ...place, title })),
        ],
      };
    },
    [history, generations, planned, name, start, now, min, max, integer],
  );
  return (
    <figure>
      <figcaption>
        <span className="lead">
          <Name>{name}</Name>
        </span>{' '}
        <span className="note">
          {start} → {now}
        </span>
      </figcaption>
      <Chart label={`How ${name} has moved from ${start} to ${now}`} options={options} />
    </figure>
  );
}

/** Nothing for a reader who may not see the values, or for a search whose path was not kept. */
export function ParameterCharts({ spec, tuning }: { spec: TuneSpec; tuning: Tuning }) {
  const parameters = spec.parameters.filter(isTunable);
  const isPathLost = !tuning.history && tuning.generations === spec.generations;
  if (parameters.length === 0 || isPathLost) return null;
  return (
    <Card title="How the values have moved">
      <div className="parameter-charts">
        {parameters.map((parameter) => (
          <ParameterChart
            key={parameter.name}
            parameter={parameter}
            planned={spec.generations}
            tuning={tuning}
          />
        ))}
      </div>
      <p className="note">
        Each chart spans its parameter’s range, and the dashed line is where it started. A parameter
        that makes no difference drifts too, so only the closing comparison says whether the values
        are better.
      </p>
    </Card>
  );
}
