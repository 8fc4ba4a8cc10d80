apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: source
spec:
  instance: metrics-prod
  region: cn-hangzhou
  credentials:
    secretRef: {name: metrics-prod-keys}
---
apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: target
spec:
  instance: replica-prod
  region: cn-hangzhou
  credentials:
    secretRef: {name: replica-prod-keys}
