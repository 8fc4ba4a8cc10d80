apiVersion: v1
kind: Namespace
metadata:
  name: tablestore-sync
  labels:
    pod-security.kubernetes.io/enforce: restricted
