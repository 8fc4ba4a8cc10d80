apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: source
spec:
  instance: metrics-dev
  region: cn-hangzhou
  credentials:
    secretRef: {name: metrics-dev-keys}
---
apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: target
spec:
  instance: replica-dev
  region: cn-hangzhou
  credentials:
    secretRef: {name: replica-dev-keys}
