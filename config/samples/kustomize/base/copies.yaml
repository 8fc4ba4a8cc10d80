# Shared by all environments. Each overlay defines the DataSources `source` and `target`.
apiVersion: tablestoresync.io/v1alpha1
kind: SyncJob
metadata:
  name: devices
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  source: {dataSource: source, table: devices}
  target: {dataSource: target}
  verify: true
---
apiVersion: tablestoresync.io/v1alpha1
kind: SyncSchedule
metadata:
  name: readings
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  schedule: "0 * * * *"
  # Enforces the order without Argo CD's sync waves too.
  dependsOn: [devices]
  template:
    source: {dataSource: source, table: readings}
    target: {dataSource: target}
