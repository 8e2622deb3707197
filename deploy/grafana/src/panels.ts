// The few kinds of panel that the dashboards use.

import {
  BigValueGraphMode,
  VizLegendOptionsBuilder,
  ReduceDataOptionsBuilder,
  VizOrientation,
} from '@grafana/grafana-foundation-sdk/common';
import * as barGauge from '@grafana/grafana-foundation-sdk/bargauge';
import {
  DashboardBuilder,
  DatasourceVariableBuilder,
  FieldColorBuilder,
  FieldColorModeId,
} from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';

/** A variable, so that the dashboards also work when they are imported beside another Prometheus. */
export const SOURCE = { type: 'prometheus', uid: '${source}' };

/** By the legend of each. */
type Queries = Readonly<Record<string, string>>;

const targetsOf = (queries: Queries) =>
  Object.entries(queries).map(([legend, expr], index) =>
    new DataqueryBuilder()
      .refId(String.fromCharCode(65 + index))
      .expr(expr)
      .legendFormat(legend),
  );

const latest = () => new ReduceDataOptionsBuilder().calcs(['last']);
const calm = () => new FieldColorBuilder().mode(FieldColorModeId.Fixed).fixedColor('blue');

export const board = (uid: string, title: string) =>
  new DashboardBuilder(title)
    .uid(uid)
    .tags(['ludus'])
    .refresh('30s')
    .time({ from: 'now-1h', to: 'now' })
    .withVariable(new DatasourceVariableBuilder('source').label('Source').type('prometheus'));

export const figure = (title: string, unit: string, expr: string) =>
  new stat.PanelBuilder()
    .title(title)
    .unit(unit)
    .datasource(SOURCE)
    .targets(targetsOf({ [title]: expr }))
    .reduceOptions(latest())
    .graphMode(BigValueGraphMode.None)
    .colorScheme(calm())
    .span(4)
    .height(4);

export const chart = (title: string, unit: string, queries: Queries) =>
  new timeseries.PanelBuilder()
    .title(title)
    .unit(unit)
    .datasource(SOURCE)
    .targets(targetsOf(queries))
    .legend(new VizLegendOptionsBuilder().showLegend(true))
    .span(8)
    .height(8);

export const bars = (title: string, queries: Queries) =>
  new barGauge.PanelBuilder()
    .title(title)
    .decimals(0)
    .datasource(SOURCE)
    .targets(targetsOf(queries).map((target) => target.instant()))
    .reduceOptions(latest())
    .orientation(VizOrientation.Horizontal)
    .colorScheme(calm())
    .span(8)
    .height(12);

export const rate = (counter: string, by = '') =>
  `sum${by && ` by (${by})`} (rate(${counter}[$__rate_interval]))`;

/** The median and the 95th percentile of a histogram. */
export function quantiles(histogram: string, by = ''): Queries {
  const buckets = rate(`${histogram}_bucket`, by ? `le, ${by}` : 'le');
  const label = by && `{{${by}}} `;
  return {
    [`${label}median`]: `histogram_quantile(0.5, ${buckets})`,
    [`${label}95%`]: `histogram_quantile(0.95, ${buckets})`,
  };
}
