# Written by the operator of release 0.1.0 (commit 9f78a60). Do not regenerate or edit.
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "SyncJob"
metadata:
  creationTimestamp: "2027-01-09T09:09:34Z"
  generation: 1
  name: "cpu"
  namespace: "test"
  resourceVersion: "11"
  uid: "00000000-0000-0000-0000-00000000007a"
spec:
  source:
    dataSource: "from"
    table: "cpu"
  target:
    dataSource: "to"
status:
  observedGeneration: 1
  phase: "Succeeded"
  reason: "Completed"
  message: "Copied it all."
  rows:
    read: 10000
    written: 10000
    filtered: 0
    rejected: 0
    expired: 0
    kept: 0
  progress: "100%"
  parameters:
    day: "20270101"
  verification:
    missing: 0
    different: 0
    extra: 2
    changed: 1
    repaired: 0
  tables:
  - source: "cpu"
    target: "cpu"
    created: true
    series: 7
  startTime: "2027-01-01T00:00:00Z"
  completionTime: "2027-01-01T00:01:00Z"
  jobName: "cpu-6c1c32cc2e"
  summary:
    mode: "Full"
    source: "from/cpu"
    target: "to/cpu"
    rows: "10k"
  run:
    order:
      copy: "v1-12454cf15c09ef23d749"
      rerun: ""
      verify: false
      dryRun: false
      spec: "ab7f51c5cff20e53"
      instances:
        from: "from-db"
        to: "to-db"
      target: "cpu"
    started: true
    outcome:
      phase: "Succeeded"
      reason: "Completed"
      message: "Copied it all."
      time: "2027-01-01T00:01:00Z"
  conditions:
  - type: "Ready"
    status: "True"
    reason: "Completed"
    message: "Copied it all."
    lastTransitionTime: "2027-01-09T09:09:35Z"
    observedGeneration: 1
  - type: "Complete"
    status: "True"
    reason: "Completed"
    message: "Copied it all."
    lastTransitionTime: "2027-01-09T09:09:35Z"
    observedGeneration: 1
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "DataSource"
metadata:
  creationTimestamp: "2027-01-09T09:09:34Z"
  generation: 1
  name: "from"
  namespace: "test"
  resourceVersion: "1"
  uid: "00000000-0000-0000-0000-000000000070"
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
  creationTimestamp: "2027-01-09T09:09:34Z"
  generation: 1
  name: "to"
  namespace: "test"
  resourceVersion: "2"
  uid: "00000000-0000-0000-0000-000000000075"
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
    tablestoresync.io/inputs: "18a07fe608ffe7b2"
  creationTimestamp: "2027-01-09T09:09:34Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncjob: "cpu"
  name: "cpu-6c1c32cc2e"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncJob"
    controller: true
    name: "cpu"
    uid: "00000000-0000-0000-0000-00000000007a"
  resourceVersion: "10"
  uid: "00000000-0000-0000-0000-000000000090"
spec:
  backoffLimit: 3
  completionMode: "Indexed"
  completions: 1
  parallelism: 1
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
            memory: "512Mi"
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
      restartPolicy: "Never"
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: "RuntimeDefault"
      volumes:
      - configMap:
          name: "cpu-6c1c32cc2e"
        name: "request"
      - emptyDir: {}
        name: "tmp"
      - name: "secret-0"
        secret:
          secretName: "keys"
  ttlSecondsAfterFinished: 604800
status:
  conditions:
  - message: "limit reached"
    status: "True"
    type: "Complete"
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  annotations:
    tablestoresync.io/owner: "cpu"
    tablestoresync.io/inputs: "18a07fe608ffe7b2"
  creationTimestamp: "2027-01-09T09:09:34Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncjob: "cpu"
  name: "cpu-6c1c32cc2e"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncJob"
    controller: true
    name: "cpu"
    uid: "00000000-0000-0000-0000-00000000007a"
  resourceVersion: "4"
  uid: "00000000-0000-0000-0000-00000000008b"
data:
  request.json: "{\"dataSources\":{\"from\":{\"credentials\":{\"secretRef\":{\"name\"\
    :\"keys\"}},\"endpoint\":\"https://from.invalid\",\"instance\":\"from-db\"},\"\
    to\":{\"credentials\":{\"secretRef\":{\"name\":\"keys\"}},\"endpoint\":\"https://to.invalid\"\
    ,\"instance\":\"to-db\"}},\"generation\":1,\"name\":\"cpu\",\"namespace\":\"test\"\
    ,\"spec\":{\"source\":{\"dataSource\":\"from\",\"table\":\"cpu\"},\"target\":{\"\
    dataSource\":\"to\"}},\"uid\":\"00000000-0000-0000-0000-00000000007a\"}"
immutable: true
