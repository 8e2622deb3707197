import { QueryVariableBuilder, VariableRefresh } from '@grafana/grafana-foundation-sdk/dashboard';
import { SOURCE, bars, board, chart, figure, quantiles } from './panels.ts';

// Every results service reports every ladder.
const ofLadder = (gauge: string) => `max(${gauge}{ladder="$ladder"})`;
const byBot = (gauge: string) => `max by (bot) (${gauge}{ladder="$ladder"})`;

export const ratings = board('ludus-ratings', 'Ludus ratings')
  .time({ from: 'now-24h', to: 'now' })
  .withVariable(
    new QueryVariableBuilder('ladder')
      .label('Ladder')
      .datasource(SOURCE)
      .query('label_values(ludus_ladder_bots, ladder)')
      .refresh(VariableRefresh.OnTimeRangeChanged),
  )
  .withPanel(figure('Active bots', 'short', ofLadder('ludus_ladder_bots')).span(8))
  .withPanel(figure('Matches', 'short', ofLadder('ludus_ladder_matches')).span(8))
  .withPanel(figure("Leader's Elo", 'none', ofLadder('ludus_ladder_elo')).span(8))
  .withPanel(bars('Leaders', { '{{bot}}': `sort_desc(${byBot('ludus_ladder_elo')})` }))
  .withPanel(
    chart('Elo', 'none', { '{{bot}}': byBot('ludus_ladder_elo') })
      .span(16)
      .height(12),
  )
  .withPanel(
    chart('Half the 95% interval', 'none', { '{{bot}}': byBot('ludus_ladder_elo_margin') }).span(
      16,
    ),
  )
  .withPanel(chart('Refit', 's', quantiles('ludus_refit_seconds')));
