import { RowBuilder } from '@grafana/grafana-foundation-sdk/dashboard';
import { board, chart, figure, quantiles, rate } from './panels.ts';

// Every coordinator reports the whole cluster's gauges, so they are read with max.
const bySort = (gauge: string) => `max by (workers) (ludus_${gauge})`;

export const cluster = board('ludus-cluster', 'Ludus cluster')
  .withPanel(figure('Matches a second', 'short', rate('ludus_matches_stored_total')))
  .withPanel(figure('Running evaluations', 'short', 'max(ludus_evaluations_running)'))
  .withPanel(figure('Matches to play', 'short', 'max(ludus_matches_unplayed)'))
  .withPanel(
    figure(
      'Time to play them',
      's',
      `max(${bySort('playable_seconds')} / (${bySort('slots_capable')} > 0))`,
    ),
  )
  .withPanel(figure('Workers', 'short', 'max(ludus_workers)'))
  .withPanel(figure('Suspect workers', 'short', 'max(ludus_workers_suspect)'))

  .withRow(new RowBuilder('Work'))
  .withPanel(
    chart('Throughput', 'ops', {
      played: rate('ludus_matches_played_total'),
      stored: rate('ludus_matches_stored_total'),
    }),
  )
  .withPanel(
    chart('Backlog', 's', {
      'play left, on one slot': 'max(ludus_backlog_seconds)',
      'of that, for {{workers}} workers': bySort('playable_seconds'),
      'age of the oldest evaluation': 'max(ludus_backlog_age_seconds)',
    }),
  )
  .withPanel(
    chart('Slots', 'short', {
      'in use': 'sum(ludus_worker_slots_busy)',
      all: 'sum(ludus_worker_slots)',
      'wanted of {{workers}} workers': bySort('slots_wanted'),
    }),
  )

  .withRow(new RowBuilder('Times'))
  .withPanel(chart('Match', 's', quantiles('ludus_match_seconds', 'game')))
  .withPanel(chart('Move', 's', quantiles('ludus_move_seconds', 'game')))
  .withPanel(
    // Builds are too rare for a rate.
    chart("Mean build, since the workers' start", 's', {
      '{{language}}':
        'sum by (language) (ludus_build_seconds_sum) / sum by (language) (ludus_build_seconds_count)',
    }),
  )

  .withRow(new RowBuilder('Trouble'))
  .withPanel(chart("Bots' faults", 'ops', { '{{kind}}': rate('ludus_bot_faults_total', 'kind') }))
  .withPanel(
    chart('Retries', 'ops', {
      'jobs issued again': rate('ludus_jobs_issued_total{attempt="again"}'),
      'jobs taken over': rate('ludus_takeovers_total'),
      'batches split': rate('ludus_batch_splits_total'),
      'matches set aside': rate('ludus_matches_set_aside_total'),
      'doubtful faults played again': rate('ludus_matches_repeated_total'),
    }),
  )
  .withPanel(chart('Result lag', 's', quantiles('ludus_result_lag_seconds')))

  .withRow(new RowBuilder('Services'))
  .withPanel(
    chart('Queues', 'short', {
      'jobs waiting': 'max(ludus_jobs_waiting)',
      'jobs being played': 'max(ludus_jobs_active)',
      reports: 'max(ludus_reports_waiting)',
    }),
  )
  .withPanel(chart('Requests', 's', quantiles('ludus_http_request_seconds')))
  .withPanel(
    chart('Replays and logs', 'bytes', {
      stored: 'max(ludus_replay_bytes)',
      budget: 'min(ludus_replay_budget_bytes)',
    }),
  );
