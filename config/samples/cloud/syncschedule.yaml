# Takes a snapshot, then replicates new changes every hour.
apiVersion: tablestoresync.io/v1alpha1
kind: SyncSchedule
metadata:
  name: cpu-hourly
spec:
  schedule: "0 * * * *"
  template:
    source: {dataSource: hangzhou, table: cpu}
    target: {dataSource: shanghai, table: cpu_replica}
---
# Copies each day's points into a separate table, backfilling from startAt.
apiVersion: tablestoresync.io/v1alpha1
kind: SyncSchedule
metadata:
  name: cpu-by-day
spec:
  schedule: "30 0 * * *"
  timeZone: Asia/Shanghai
  startAt: "2026-04-01"
  template:
    mode: Full
    parameters:
      day: ${yyyymmdd}
      nextDay: $[yyyymmdd]
    source:
      dataSource: hangzhou
      table: cpu
      timeRange: {from: "${day}", to: "${nextDay}"}
    target:
      dataSource: shanghai
      table: cpu_${day}
