# Installs the operator from the Helm chart.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tablestore-sync
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/tablestore-sync.git
    targetRevision: main
    path: helm
    helm:
      valuesObject:
        image: {repository: registry.example.com/tablestore-sync}
  destination: {server: "https://kubernetes.default.svc", namespace: tablestore-sync}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
---
# A tenant's resources in three sync waves: DataSources, an initial SyncJob, and a SyncSchedule.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: metrics-sync
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/tablestore-sync.git
    targetRevision: main
    path: config/samples/kustomize/production
  destination: {server: "https://kubernetes.default.svc", namespace: metrics}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # Allows a sync before the operator's Application has installed the CRDs.
    syncOptions: [SkipDryRunOnMissingResource=true]
    retry:
      limit: 5
