# promtool test rules config/monitoring/alerts.test.yaml
# Each case has resources that must alert and similar ones that must not. The sample interval is 1 minute.
rule_files: [alerts.yaml]
tests:
  - name: a failed run, or a failed table of a run that goes on
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="bad", phase="Failed", reason="Timeout"}', values: 1x20}
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="part", phase="Running", reason="TableFailed"}', values: 1x20}
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="good", phase="Succeeded", reason="Completed"}', values: 1x20}
      - {series: 'tablestore_sync_status{kind="DataSource", namespace="a", name="db", phase="Failed", reason="Unreachable"}', values: 1x20}
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="typo", phase="Pending", reason="InvalidSpec"}', values: 1x40}
      - {series: 'tablestore_sync_stalled{kind="SyncJob", namespace="a", name="bad"}', values: 1x20}
      - {series: 'tablestore_sync_stalled{kind="SyncJob", namespace="a", name="good"}', values: 0x20}
      - {series: 'tablestore_sync_stalled{kind="DataSource", namespace="a", name="db"}', values: 1x20}
      - {series: 'tablestore_sync_stalled{kind="SyncJob", namespace="a", name="typo"}', values: 1x40}
    alert_rule_test:
      - alertname: TablestoreSyncFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, kind: SyncJob, namespace: a, name: bad, reason: Timeout}
            exp_annotations: {summary: "SyncJob a/bad failed: Timeout."}
          - exp_labels: {severity: critical, kind: SyncJob, namespace: a, name: part, reason: TableFailed}
            exp_annotations: {summary: "SyncJob a/part failed: TableFailed."}
      - {alertname: TablestoreSyncStalled, eval_time: 14m}
      - alertname: TablestoreSyncStalled
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, kind: DataSource, namespace: a, name: db}
            exp_annotations: {summary: DataSource a/db is stalled and needs manual intervention.}
          - exp_labels: {severity: warning, kind: SyncJob, namespace: a, name: typo}
            exp_annotations: {summary: SyncJob a/typo is stalled and needs manual intervention.}
      - {alertname: TablestoreSyncNotStarting, eval_time: 35m}

  - name: a run that cannot start, through a change of leader and of reason
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_status{pod="one", kind="SyncJob", namespace="a", name="stuck", phase="Pending", reason="Unschedulable"}', values: 1x20 stale}
      - {series: 'tablestore_sync_status{pod="two", kind="SyncJob", namespace="a", name="stuck", phase="Pending", reason="SecretNotFound"}', values: _x20 1x20}
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="later", phase="Pending", reason="WaitingForDependency"}', values: 1x40}
      - {series: 'tablestore_sync_status{kind="SyncSchedule", namespace="a", name="daily", phase="Pending", reason="Scheduled"}', values: 1x40}
    alert_rule_test:
      - {alertname: TablestoreSyncNotStarting, eval_time: 29m}
      - alertname: TablestoreSyncNotStarting
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, kind: SyncJob, namespace: a, name: stuck}
            exp_annotations: {summary: SyncJob a/stuck has been Pending for 30 minutes.}

  - name: a copy that stands still, but not an idle stream
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="still", phase="Running", reason="Copying"}', values: 1x40}
      - {series: 'tablestore_sync_rows{kind="SyncJob", namespace="a", name="still", outcome="read"}', values: 0+10x10 100x30}
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="slow", phase="Running", reason="Copying"}', values: 1x40}
      - {series: 'tablestore_sync_rows{kind="SyncJob", namespace="a", name="slow", outcome="read"}', values: 0+1x40}
      - {series: 'tablestore_sync_status{kind="SyncJob", namespace="a", name="idle", phase="Running", reason="CaughtUp"}', values: 1x40}
      - {series: 'tablestore_sync_rows{kind="SyncJob", namespace="a", name="idle", outcome="read"}', values: 100x40}
    alert_rule_test:
      - {alertname: TablestoreSyncNoProgress, eval_time: 25m}
      - alertname: TablestoreSyncNoProgress
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, kind: SyncJob, namespace: a, name: still}
            exp_annotations: {summary: "SyncJob a/still is copying, but has read no row for 15 minutes."}

  - name: lag that lasts, but not a spike
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_lag_seconds{kind="SyncJob", namespace="a", name="behind"}', values: 600x20}
      - {series: 'tablestore_sync_lag_seconds{kind="SyncJob", namespace="a", name="spike"}', values: 1x10 900x10}
    alert_rule_test:
      - alertname: TablestoreSyncLagging
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, kind: SyncJob, namespace: a, name: behind}
            exp_annotations: {summary: SyncJob a/behind is 10m 0s behind its source.}

  - name: under a quarter of the retention left
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_retention_seconds{kind="SyncJob", namespace="a", name="day"}', values: 86400x10}
      - {series: 'tablestore_sync_retention_left_seconds{kind="SyncJob", namespace="a", name="day"}', values: 7200x10}
      - {series: 'tablestore_sync_retention_seconds{kind="SyncJob", namespace="a", name="short"}', values: 10800x10}
      - {series: 'tablestore_sync_retention_left_seconds{kind="SyncJob", namespace="a", name="short"}', values: 7200x10}
    alert_rule_test:
      - alertname: TablestoreSyncNearRetention
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, kind: SyncJob, namespace: a, name: day}
            exp_annotations: {summary: Changes that SyncJob a/day has not replicated expire from the stream in 2h 0m 0s.}

  - name: a slot an hour overdue, but not a rare schedule
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_owed_run_timestamp_seconds{kind="SyncSchedule", namespace="a", name="hourly"}', values: 600x90}
      - {series: 'tablestore_sync_owed_run_timestamp_seconds{kind="SyncSchedule", namespace="a", name="weekly"}', values: 604800x90}
    alert_rule_test:
      - {alertname: TablestoreSyncScheduleBehind, eval_time: 70m}
      - alertname: TablestoreSyncScheduleBehind
        eval_time: 80m
        exp_alerts:
          - exp_labels: {severity: warning, kind: SyncSchedule, namespace: a, name: hourly}
            exp_annotations: {summary: SyncSchedule a/hourly has not completed a run that was due 1h 10m 0s ago.}

  - name: only a standby is left
    interval: 1m
    input_series:
      - {series: 'tablestore_sync_operator_leader{pod="one"}', values: 1x20 stale}
      - {series: 'tablestore_sync_operator_leader{pod="two"}', values: 0x40}
    alert_rule_test:
      - {alertname: TablestoreSyncOperatorDown, eval_time: 25m}
      - alertname: TablestoreSyncOperatorDown
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The tablestore-sync operator has no leader, so no SyncJob starts and no other alert fires."}
