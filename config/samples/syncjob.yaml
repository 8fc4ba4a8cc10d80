# Copies the emulator's sample table. Install the chart first:
#
#   helm install tablestore-sync ./helm --namespace tablestore-sync --create-namespace --set emulator.enabled=true --wait
#
# For real instances, start from cloud/.
apiVersion: v1
kind: Secret
metadata:
  name: emulator-keys
stringData:
  accessKeyId: emulator
  accessKeySecret: emulator-secret
---
apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: source
spec:
  instance: source
  endpoint: http://tablestore-emulator.tablestore-sync.svc:9400
  credentials:
    secretRef: {name: emulator-keys}
---
apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: target
spec:
  instance: target
  endpoint: http://tablestore-emulator.tablestore-sync.svc:9400
  credentials:
    secretRef: {name: emulator-keys}
---
apiVersion: tablestoresync.io/v1alpha1
kind: SyncJob
metadata:
  name: cpu
spec:
  source:
    dataSource: source
    table: cpu
  target:
    dataSource: target
