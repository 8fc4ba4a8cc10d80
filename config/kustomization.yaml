# Equals the chart with default values. docs/how-to/install.md shows an overlay that sets your registry.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../crds
  - namespace.yaml
  - install
