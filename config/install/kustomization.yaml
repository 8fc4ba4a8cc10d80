# Excludes the CRDs and the namespace, so that `kubectl delete -k config/install` keeps your resources.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - operator.yaml
# The generated name has a content hash, so a settings change restarts the operator.
configMapGenerator:
  - name: tablestore-sync-settings
    namespace: tablestore-sync
    files: [settings.yaml]
configurations:
  - worker-image.yaml
