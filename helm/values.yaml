image:
  # The images are REPOSITORY/operator, REPOSITORY/worker and REPOSITORY/emulator.
  repository: tablestore-sync
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. They must also exist in each namespace that has a DataSource or a SyncJob.
  pullSecrets: []

crds:
  # Set to false to manage the CRDs with `kubectl apply -f crds/`.
  install: true

# Existing namespaces to watch. The operator gets permissions only in these. Empty: all namespaces.
watchNamespaces: []

# Allowlist of endpoints for credentials and rows. * matches one DNS label or part of one.
allowedEndpoints:
  - https://*.*.vpc.tablestore.aliyuncs.com
  - https://*.*.ots-internal.aliyuncs.com
  - https://*.*.ots.aliyuncs.com
  - https://*.*.vpc.ots.aliyuncs.com
  - https://*.*.tablestore.aliyuncs.com

# Allowed values of spec.pod.serviceAccountName.
allowedServiceAccounts: []

# Prefixed keys allowed in spec.pod.labels and spec.pod.annotations. Admission webhooks inject roles, images and
# volumes based on such keys. A trailing * is a wildcard.
allowedPodMetadata:
  - app.kubernetes.io/*
  - prometheus.io/*
  - sidecar.istio.io/inject
  - linkerd.io/inject
  - cluster-autoscaler.kubernetes.io/safe-to-evict
  - karpenter.sh/do-not-disrupt

# Allows a DataSource to use a RAM role (credentials.roleArn) instead of a Secret.
rrsa:
  # The cluster's OIDC provider, such as acs:ram::123456:oidc-provider/ack-rrsa-c1234.
  oidcProviderArn: ""
  # Default: sts.aliyuncs.com, which needs internet access. In a VPC: sts-vpc.REGION.aliyuncs.com.
  stsEndpoint: ""

# text or json, for the operator and the workers.
logFormat: text

# A schedule's Job whose pods have not started within this time is deleted, so that later runs can start.
scheduleStartDeadlineSeconds: 900

operator:
  # One replica is the leader; the others are standbys.
  replicas: 2
  # debug, info, warn or error.
  logLevel: info
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 256Mi}
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

# Defaults for spec.pod.
worker:
  # debug, info, warn or error. Applies to Jobs that are created afterwards.
  logLevel: info
  resources:
    requests: {cpu: 500m, memory: 384Mi}
    limits: {memory: 512Mi}
  # Overrides resources for a job with source.tables, whose memory grows with the number of replicated tables.
  manyTablesResources:
    limits: {memory: 2Gi}
  # A probe sends one request, so it should not reserve capacity that a worker needs.
  probeResources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

# The ClusterRoles tablestore-sync-view and tablestore-sync-edit.
tenantRoles:
  install: true
  # Aggregates them into the built-in view, edit and admin roles.
  aggregate: true

# Set labels to match the selectors of your Prometheus and Grafana.
monitoring:
  podMonitor:
    enabled: false
    labels: {}
    interval: 30s
  prometheusRule:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}

# An in-memory Tablestore emulator with the instances `source` and `target`, for evaluation.
emulator:
  enabled: false
  accessKeyId: emulator
  accessKeySecret: emulator-secret
  # Sample tables, as INSTANCE/TABLE=ROWS.
  generate:
    - source/cpu=100000
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
