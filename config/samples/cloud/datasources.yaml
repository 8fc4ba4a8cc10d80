# Each instance needs a Secret in the same namespace:
#
#   kubectl create secret generic hangzhou-keys --from-file=accessKeyId --from-file=accessKeySecret
apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: hangzhou
spec:
  instance: metrics-prod
  region: cn-hangzhou
  network: Public # The cluster is in another region.
  credentials:
    secretRef: {name: hangzhou-keys}
---
apiVersion: tablestoresync.io/v1alpha1
kind: DataSource
metadata:
  name: shanghai
spec:
  instance: metrics-copy
  region: cn-shanghai
  credentials:
    secretRef: {name: shanghai-keys}
