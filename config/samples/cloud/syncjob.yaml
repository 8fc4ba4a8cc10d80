# Copies one month with three workers, rate-limited to leave capacity for other traffic, then verifies.
apiVersion: tablestoresync.io/v1alpha1
kind: SyncJob
metadata:
  name: cpu-january
spec:
  source:
    dataSource: hangzhou
    table: cpu
    timeRange: {from: "2026-01-01", to: "2026-02-01"}
  target:
    dataSource: shanghai
  timeZone: Asia/Shanghai
  workers: 3
  limits: {rowsPerSecond: 50000}
  verify: true
