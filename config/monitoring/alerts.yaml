# Prometheus rules, also available from the chart as a PrometheusRule. They aggregate away the operator's pod label,
# so an alert keeps its identity when the leader changes.
groups:
  - name: tablestore-sync
    rules:
      - alert: TablestoreSyncFailed
        expr: |
          max by (kind, namespace, name, reason) (
            tablestore_sync_status{kind!="DataSource", phase="Failed"} or tablestore_sync_status{reason="TableFailed"}
          )
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} failed: {{ $labels.reason }}."

      - alert: TablestoreSyncStalled
        expr: |
          max by (kind, namespace, name) (tablestore_sync_stalled) == 1
          unless on (kind, namespace, name) tablestore_sync_status{kind!="DataSource", phase="Failed"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is stalled and needs manual intervention."

      - alert: TablestoreSyncNotStarting
        expr: |
          max by (kind, namespace, name) (tablestore_sync_status{phase="Pending", reason!~"Scheduled|WaitingForDependency"})
          unless on (kind, namespace, name) tablestore_sync_stalled == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has been Pending for 30 minutes."

      - alert: TablestoreSyncNoProgress
        expr: |
          max by (kind, namespace, name) (changes(tablestore_sync_rows{outcome="read"}[5m])) == 0
          and on (kind, namespace, name) tablestore_sync_status{phase="Running", reason=~"Copying|Retrying"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is copying, but has read no row for 15 minutes."

      - alert: TablestoreSyncLagging
        expr: max by (kind, namespace, name) (tablestore_sync_lag_seconds) > 300
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is {{ $value | humanizeDuration }} behind its source."

      - alert: TablestoreSyncNearRetention
        expr: |
          min by (kind, namespace, name) (tablestore_sync_retention_left_seconds)
          < 0.25 * max by (kind, namespace, name) (tablestore_sync_retention_seconds)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Changes that {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has not replicated expire from the stream in {{ $value | humanizeDuration }}."

      - alert: TablestoreSyncScheduleBehind
        expr: time() - min by (kind, namespace, name) (tablestore_sync_owed_run_timestamp_seconds) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has not completed a run that was due {{ $value | humanizeDuration }} ago."

      - alert: TablestoreSyncOperatorDown
        expr: absent(tablestore_sync_operator_leader == 1)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The tablestore-sync operator has no leader, so no SyncJob starts and no other alert fires.
