# `promtool test rules`. Each series is sound for its first 9 minutes, and then goes wrong.
rule_files: [rules.yml]

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="coordinator"}', values: 1x9 0x20 }
    alert_rule_test:
      - { alertname: LudusCoordinatorDown, eval_time: 9m }
      - alertname: LudusCoordinatorDown
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 'No coordinator answers, so nothing is queued and the API is away.'
              action: "Read the coordinator's log. Evaluations carry on once it is back."

  - interval: 1m
    input_series:
      - { series: 'up{job="results"}', values: 1x9 0x20 }
    alert_rule_test:
      - { alertname: LudusResultsDown, eval_time: 9m }
      - alertname: LudusResultsDown
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 'No results service answers, so play stops when the queued batches are done.'
              action: "Read the results service's log. Reports wait for it in Redis."

  - interval: 1m
    input_series:
      - {
          series: 'ludus_workers{instance="a"}',
          values: 2x9 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN,
        }
    alert_rule_test:
      - { alertname: LudusRedisAway, eval_time: 9m }
      - alertname: LudusRedisAway
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 'No coordinator can reach Redis.'
              action: 'Bring Redis back, even empty: what the database lacks is queued again.'

  - interval: 1m
    input_series:
      - {
          series: 'ludus_evaluations_running{instance="a"}',
          values: 0x9 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN,
        }
    alert_rule_test:
      - { alertname: LudusDatabaseAway, eval_time: 9m }
      - alertname: LudusDatabaseAway
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 'No coordinator can reach the database.'
              action: 'Check PostgreSQL and its disk. Batches that were not stored are played again.'

  - interval: 1m
    input_series:
      - { series: 'ludus_evaluations_waiting', values: 0x9 1x20 }
    alert_rule_test:
      - { alertname: LudusEvaluationWaiting, eval_time: 9m }
      - alertname: LudusEvaluationWaiting
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'An evaluation waits for a worker that can run its bots.'
              action: 'The cluster page says what it lacks. Start such a worker, or cancel it.'

  - interval: 1m
    input_series:
      - { series: 'ludus_matches_unplayed', values: 100x30 }
      - { series: 'ludus_evaluations_waiting', values: 0x30 }
      - { series: 'ludus_reports_total{receipt="stored"}', values: 0+60x5 300x25 }
    alert_rule_test:
      - { alertname: LudusNoProgress, eval_time: 9m }
      - alertname: LudusNoProgress
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 'Matches are due, but no report has come for a quarter of an hour.'
              action: 'Read the logs of the coordinator and a worker. If one match really takes this long, lengthen this rule.'

  - interval: 1m
    input_series:
      - { series: 'ludus_playable_seconds{workers="process",instance="a"}', values: 7000x9 8000x20 }
      - { series: 'ludus_playable_seconds{workers="process",instance="b"}', values: 7000x9 8000x20 }
      - { series: 'ludus_playable_seconds{workers="ordinary",instance="a"}', values: 8000x30 }
      - { series: 'ludus_slots_capable{workers="process"}', values: 2x30 }
      - { series: 'ludus_slots_capable{workers="ordinary"}', values: 40x30 }
    alert_rule_test:
      - { alertname: LudusBacklogLong, eval_time: 9m }
      - alertname: LudusBacklogLong
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning, workers: process }
            exp_annotations:
              summary: 'What is left for process workers will take them over an hour.'
              action: 'Add such workers, or cancel an evaluation.'

  - interval: 1m
    input_series:
      - { series: 'ludus_result_lag_seconds_bucket{le="1"}', values: 0+60x9 540x21 }
      - { series: 'ludus_result_lag_seconds_bucket{le="60"}', values: 0+60x30 }
      - { series: 'ludus_result_lag_seconds_bucket{le="+Inf"}', values: 0+60x30 }
    alert_rule_test:
      - { alertname: LudusResultsLagging, eval_time: 9m }
      - alertname: LudusResultsLagging
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Results wait over 10 s to be stored, and workers wait with them.'
              action: "Look at the database's load, then add a results service. Check the workers' clocks too."

  - interval: 1m
    input_series:
      - { series: 'ludus_jobs_issued_total{attempt="again"}', values: 0+1x9 39+30x21 }
      - { series: 'ludus_jobs_issued_total{attempt="first"}', values: 0+60x30 }
    alert_rule_test:
      - { alertname: LudusJobsRetried, eval_time: 9m }
      - alertname: LudusJobsRetried
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Over a tenth of the jobs are issued again.'
              action: 'Look for workers that restart, run out of memory or log failed jobs.'

  - interval: 1m
    input_series:
      - { series: 'ludus_evaluations_failed', values: 3x9 4x20 }
    alert_rule_test:
      - { alertname: LudusEvaluationFailed, eval_time: 9m }
      - alertname: LudusEvaluationFailed
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'An evaluation has failed, since workers kept failing on a batch.'
              action: '"ludus evaluations show ID" gives the cause. Mend it, then resume.'

  - interval: 1m
    input_series:
      - { series: 'ludus_matches_set_aside_total', values: 0x9 2x20 }
    alert_rule_test:
      - { alertname: LudusMatchSetAside, eval_time: 9m }
      - alertname: LudusMatchSetAside
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'A match that takes down its workers was set aside.'
              action: '"ludus evaluations show ID" names its bots and seed. Mend the cause, then resume.'

  - interval: 1m
    input_series:
      - { series: 'ludus_workers_suspect', values: 0x9 1x20 }
    alert_rule_test:
      - { alertname: LudusWorkerSuspect, eval_time: 9m }
      - alertname: LudusWorkerSuspect
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Bots fault more often on one worker than on the others.'
              action: '"ludus workers" names it, and "ludus workers void NAME" plays its matches again.'

  - interval: 1m
    input_series:
      - { series: 'ludus_replay_bytes', values: 110x9 130x20 }
      - { series: 'ludus_replay_budget_bytes', values: 100x30 }
    alert_rule_test:
      - { alertname: LudusReplaysOverBudget, eval_time: 9m }
      - alertname: LudusReplaysOverBudget
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Replays grow faster than they are pruned.'
              action: 'Check the disk of the database. Add a results service, or lower --log-kb.'

  - interval: 1m
    input_series:
      - {
          series: 'ludus_http_request_seconds_count{status="503",route="/api/v1/bots"}',
          values: 0+1x9 39+30x21,
        }
      - {
          series: 'ludus_http_request_seconds_count{status="200",route="/api/v1/bots"}',
          values: 0+60x30,
        }
    alert_rule_test:
      - { alertname: LudusApiErrors, eval_time: 9m }
      - alertname: LudusApiErrors
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Over a twentieth of API requests fail.'
              action: "Read the coordinator's log. 503 means that Redis or the database was away."
