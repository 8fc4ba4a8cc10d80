# Takes a snapshot, then replicates the change stream. To cut over, stop the writers and set stopAt:
#
#   kubectl patch syncjob/cpu-migration --type=merge -p "{\"spec\": {\"stopAt\": \"$(date -u +%FT%TZ)\"}}"
apiVersion: tablestoresync.io/v1alpha1
kind: SyncJob
metadata:
  name: cpu-migration
spec:
  mode: Continuous
  source: {dataSource: hangzhou, table: cpu}
  target: {dataSource: shanghai, table: cpu_moved}
  workers: 2
  verify: true
