# Written by the operator of release 0.1.0 (commit 9f78a60). Do not regenerate or edit.
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-09T09:09:32Z"
  generation: 1
  name: "cpu"
  namespace: "test"
  resourceVersion: "8"
  uid: "00000000-0000-0000-0000-00000000000f"
spec:
  mode: "Continuous"
  source:
    dataSource: "from"
    table: "cpu"
    measurement: "load"
    timeRange:
      from: "2026-01-01T00:00:00Z"
    filter: "fields.load > 1"
  target:
    dataSource: "to"
    table: "cpu_${site}"
    writeMode: "Upsert"
    createIfMissing: true
    create:
      timeToLive: "720h"
    allow:
    - "ShorterRetention"
  fields:
  - name: "usage"
    sourceField: "load"
    type: "Double"
  - name: "site"
    value: "a"
  unlistedFields: "Keep"
  typeMappings:
  - from: "Integer"
    to: "Double"
  initialCopy: true
  stopAt: "2099-01-01T00:00:00Z"
  settleTime: "30s"
  parameters:
    site: "a"
  timeZone: "UTC"
  verify: true
  repair: true
  dryRun: false
  errorLimit:
    rows: 10
  workers: 2
  limits:
    rowsPerSecond: 500
    bytesPerSecond: "1Mi"
    requestsInFlight: 8
  retry:
    attempts: 4
    interval: "10s"
  timeout: "48h"
  rerun: "2"
  state:
    dataSource: "to"
    table: "sync_state"
  pod:
    resources:
      limits:
        memory: "1Gi"
    nodeSelector:
      pool: "batch"
    tolerations:
    - key: "batch"
      operator: "Exists"
    labels:
      team: "a"
status:
  observedGeneration: 1
  phase: "Running"
  reason: "Copying"
  message: "Copying."
  rows:
    read: 4200
    written: 4200
    filtered: 0
    rejected: 0
    expired: 0
    kept: 0
  progress: "42%"
  rowsPerSecond: 1500
  startTime: "2027-01-01T00:00:00Z"
  jobName: "cpu-0e83c06288"
  summary:
    mode: "Continuous"
    source: "from/cpu"
    target: "to/cpu_a"
    rows: "4.2k"
    rate: "1.5k/s"
  run:
    order:
      copy: "v1-2235904ee79326230a01"
      rerun: "2"
      verify: true
      dryRun: false
      spec: "2deecfd59998d812"
      instances:
        from: "from-db"
        to: "to-db"
      target: "cpu_a"
    started: true
  conditions:
  - type: "Ready"
    status: "False"
    reason: "Copying"
    message: "Copying."
    lastTransitionTime: "2027-01-09T09:09:31Z"
    observedGeneration: 1
  - type: "Reconciling"
    status: "True"
    reason: "Copying"
    message: "Copying."
    lastTransitionTime: "2027-01-09T09:09:31Z"
    observedGeneration: 1
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "DataSource"
metadata:
  creationTimestamp: "2027-01-09T09:09:32Z"
  generation: 1
  name: "from"
  namespace: "test"
  resourceVersion: "1"
  uid: "00000000-0000-0000-0000-000000000005"
spec:
  instance: "from-db"
  endpoint: "https://from.invalid"
  credentials:
    secretRef:
      name: "keys"
status:
  observedGeneration: -1
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "DataSource"
metadata:
  creationTimestamp: "2027-01-09T09:09:32Z"
  generation: 1
  name: "to"
  namespace: "test"
  resourceVersion: "2"
  uid: "00000000-0000-0000-0000-00000000000a"
spec:
  instance: "to-db"
  endpoint: "https://to.invalid"
  credentials:
    secretRef:
      name: "keys"
status:
  observedGeneration: -1
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    tablestoresync.io/owner: "cpu"
    tablestoresync.io/inputs: "4ee6e9785d2f0fea"
  creationTimestamp: "2027-01-09T09:09:33Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncjob: "cpu"
  name: "cpu-0e83c06288"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncJob"
    controller: true
    name: "cpu"
    uid: "00000000-0000-0000-0000-00000000000f"
  resourceVersion: "5"
  uid: "00000000-0000-0000-0000-000000000025"
spec:
  backoffLimit: 8
  completionMode: "Indexed"
  completions: 2
  parallelism: 2
  podFailurePolicy:
    rules:
    - action: "FailJob"
      onExitCodes:
        containerName: "worker"
        operator: "In"
        values:
        - 10
    - action: "Ignore"
      onPodConditions:
      - status: "True"
        type: "DisruptionTarget"
    - action: "Ignore"
      onExitCodes:
        containerName: "worker"
        operator: "In"
        values:
        - 11
        - 143
  template:
    metadata:
      annotations:
        tablestoresync.io/owner: "cpu"
      labels:
        team: "a"
        app.kubernetes.io/component: "worker"
        app.kubernetes.io/managed-by: "tablestore-sync"
        app.kubernetes.io/name: "tablestore-sync"
        tablestoresync.io/syncjob: "cpu"
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - "pod"
        - "run"
        env:
        - name: "TABLESTORE_SYNC_LOG_FORMAT"
          value: "text"
        image: "worker:1"
        imagePullPolicy: "IfNotPresent"
        name: "worker"
        ports:
        - containerPort: 8080
          name: "http"
        resources:
          limits:
            memory: "1Gi"
          requests:
            cpu: "500m"
            memory: "384Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
        terminationMessagePath: "/dev/termination-log"
        volumeMounts:
        - mountPath: "/etc/tablestore-sync/request"
          name: "request"
          readOnly: true
        - mountPath: "/tmp"
          name: "tmp"
          readOnly: false
        - mountPath: "/etc/tablestore-sync/secrets/keys"
          name: "secret-0"
          readOnly: true
      enableServiceLinks: false
      imagePullSecrets:
      - name: "registry"
      nodeSelector:
        pool: "batch"
      restartPolicy: "Never"
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: "RuntimeDefault"
      tolerations:
      - key: "batch"
        operator: "Exists"
      volumes:
      - configMap:
          name: "cpu-0e83c06288"
        name: "request"
      - emptyDir: {}
        name: "tmp"
      - name: "secret-0"
        secret:
          secretName: "keys"
  ttlSecondsAfterFinished: 604800
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  annotations:
    tablestoresync.io/owner: "cpu"
    tablestoresync.io/inputs: "4ee6e9785d2f0fea"
  creationTimestamp: "2027-01-09T09:09:33Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncjob: "cpu"
  name: "cpu-0e83c06288"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncJob"
    controller: true
    name: "cpu"
    uid: "00000000-0000-0000-0000-00000000000f"
  resourceVersion: "4"
  uid: "00000000-0000-0000-0000-000000000020"
data:
  request.json: "{\"dataSources\":{\"from\":{\"credentials\":{\"secretRef\":{\"name\"\
    :\"keys\"}},\"endpoint\":\"https://from.invalid\",\"instance\":\"from-db\"},\"\
    to\":{\"credentials\":{\"secretRef\":{\"name\":\"keys\"}},\"endpoint\":\"https://to.invalid\"\
    ,\"instance\":\"to-db\"}},\"generation\":1,\"name\":\"cpu\",\"namespace\":\"test\"\
    ,\"spec\":{\"dryRun\":false,\"errorLimit\":{\"rows\":10},\"fields\":[{\"name\"\
    :\"usage\",\"sourceField\":\"load\",\"type\":\"Double\"},{\"name\":\"site\",\"\
    value\":\"a\"}],\"initialCopy\":true,\"limits\":{\"bytesPerSecond\":\"1Mi\",\"\
    requestsInFlight\":8,\"rowsPerSecond\":500},\"mode\":\"Continuous\",\"parameters\"\
    :{\"site\":\"a\"},\"pod\":{\"labels\":{\"team\":\"a\"},\"nodeSelector\":{\"pool\"\
    :\"batch\"},\"resources\":{\"limits\":{\"memory\":\"1Gi\"}},\"tolerations\":[{\"\
    key\":\"batch\",\"operator\":\"Exists\"}]},\"repair\":true,\"rerun\":\"2\",\"\
    retry\":{\"attempts\":4,\"interval\":\"10s\"},\"settleTime\":\"30s\",\"source\"\
    :{\"dataSource\":\"from\",\"filter\":\"fields.load > 1\",\"measurement\":\"load\"\
    ,\"table\":\"cpu\",\"timeRange\":{\"from\":\"2026-01-01T00:00:00Z\"}},\"state\"\
    :{\"dataSource\":\"to\",\"table\":\"sync_state\"},\"stopAt\":\"2099-01-01T00:00:00Z\"\
    ,\"target\":{\"allow\":[\"ShorterRetention\"],\"create\":{\"timeToLive\":\"720h\"\
    },\"createIfMissing\":true,\"dataSource\":\"to\",\"table\":\"cpu_${site}\",\"\
    writeMode\":\"Upsert\"},\"timeZone\":\"UTC\",\"timeout\":\"48h\",\"typeMappings\"\
    :[{\"from\":\"Integer\",\"to\":\"Double\"}],\"unlistedFields\":\"Keep\",\"verify\"\
    :true,\"workers\":2},\"uid\":\"00000000-0000-0000-0000-00000000000f\"}"
immutable: true
