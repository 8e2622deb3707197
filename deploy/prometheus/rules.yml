# Every coordinator reports the whole cluster's gauges, so they are read with max. A gauge is NaN while its
# source is away.
groups:
  - name: ludus
    rules:
      - alert: LudusCoordinatorDown
        expr: absent(up{job="coordinator"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'No coordinator answers, so nothing is queued and the API is away.'
          action: "Read the coordinator's log. Evaluations carry on once it is back."

      - alert: LudusResultsDown
        expr: absent(up{job="results"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'No results service answers, so play stops when the queued batches are done.'
          action: "Read the results service's log. Reports wait for it in Redis."

      - alert: LudusRedisAway
        expr: count(ludus_workers) unless count(ludus_workers >= 0)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'No coordinator can reach Redis.'
          action: 'Bring Redis back, even empty: what the database lacks is queued again.'

      - alert: LudusDatabaseAway
        expr: count(ludus_evaluations_running) unless count(ludus_evaluations_running >= 0)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'No coordinator can reach the database.'
          action: 'Check PostgreSQL and its disk. Batches that were not stored are played again.'

      - alert: LudusEvaluationWaiting
        expr: max(ludus_evaluations_waiting) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'An evaluation waits for a worker that can run its bots.'
          action: 'The cluster page says what it lacks. Start such a worker, or cancel it.'

      - alert: LudusNoProgress
        expr: max(ludus_matches_unplayed) > 0 unless sum(increase(ludus_reports_total[10m])) > 0 unless max(ludus_evaluations_waiting) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Matches are due, but no report has come for a quarter of an hour.'
          action: 'Read the logs of the coordinator and a worker. If one match really takes this long, lengthen this rule.'

      - alert: LudusBacklogLong
        expr: max by (workers) (ludus_playable_seconds) / (max by (workers) (ludus_slots_capable) > 0) > 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'What is left for {{ $labels.workers }} workers will take them over an hour.'
          action: 'Add such workers, or cancel an evaluation.'

      - alert: LudusResultsLagging
        expr: histogram_quantile(0.95, sum by (le) (rate(ludus_result_lag_seconds_bucket[5m]))) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Results wait over 10 s to be stored, and workers wait with them.'
          action: "Look at the database's load, then add a results service. Check the workers' clocks too."

      - alert: LudusJobsRetried
        expr: sum(rate(ludus_jobs_issued_total{attempt="again"}[5m])) / sum(rate(ludus_jobs_issued_total[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Over a tenth of the jobs are issued again.'
          action: 'Look for workers that restart, run out of memory or log failed jobs.'

      - alert: LudusEvaluationFailed
        expr: max(ludus_evaluations_failed) > min(min_over_time(ludus_evaluations_failed[30m]))
        labels: { severity: warning }
        annotations:
          summary: 'An evaluation has failed, since workers kept failing on a batch.'
          action: '"ludus evaluations show ID" gives the cause. Mend it, then resume.'

      - alert: LudusMatchSetAside
        expr: sum(increase(ludus_matches_set_aside_total[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: 'A match that takes down its workers was set aside.'
          action: '"ludus evaluations show ID" names its bots and seed. Mend the cause, then resume.'

      - alert: LudusWorkerSuspect
        expr: max(ludus_workers_suspect) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Bots fault more often on one worker than on the others.'
          action: '"ludus workers" names it, and "ludus workers void NAME" plays its matches again.'

      - alert: LudusReplaysOverBudget
        expr: max(ludus_replay_bytes) > 1.2 * min(ludus_replay_budget_bytes)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Replays grow faster than they are pruned.'
          action: 'Check the disk of the database. Add a results service, or lower --log-kb.'

      - alert: LudusApiErrors
        expr: sum(rate(ludus_http_request_seconds_count{status=~"5..", route=~"/api/.*"}[5m])) / sum(rate(ludus_http_request_seconds_count{route=~"/api/.*"}[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Over a twentieth of API requests fail.'
          action: "Read the coordinator's log. 503 means that Redis or the database was away."
