# Written by the operator of release 0.1.0 (commit 9f78a60). Do not regenerate or edit.
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "SyncSchedule"
metadata:
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  name: "nightly"
  namespace: "test"
  resourceVersion: "13"
  uid: "00000000-0000-0000-0000-00000000010a"
spec:
  schedule: "@yearly"
  timeZone: "Asia/Shanghai"
  template:
    source:
      dataSource: "from"
      tables:
        include:
        - "dev_*"
        exclude:
        - "dev_tmp"
    target:
      dataSource: "to"
      rename:
      - from: "dev_a"
        to: "a"
    workers: 2
status:
  observedGeneration: 1
  phase: "Running"
  reason: "Copying"
  message: "Copying."
  syncedThrough: "2027-01-09T09:09:35Z"
  nextRunTime: "2027-12-31T16:00:00Z"
  owedRunTime: "2027-12-31T16:00:00Z"
  lastSuccessTime: "2027-01-09T09:09:36Z"
  lastResult:
    jobName: "nightly-1"
    phase: "Succeeded"
    reason: "Completed"
    message: "Following."
    startTime: "2027-01-09T09:09:35Z"
    completionTime: "2027-01-09T09:09:36Z"
    rows:
      read: 5
      written: 5
      filtered: 0
      rejected: 0
      expired: 0
      kept: 0
    window:
      from: "2027-01-01T00:00:00Z"
      to: "2027-01-09T09:09:35Z"
    parameters:
      day: "20270101"
  runs:
  - jobName: "nightly-2"
    phase: "Running"
    reason: "Copying"
    message: "Copying."
    startTime: "2027-01-09T09:09:35Z"
    rows:
      read: 4200
      written: 4200
      filtered: 0
      rejected: 0
      expired: 0
      kept: 0
    progress: "42%"
  - jobName: "nightly-1"
    phase: "Succeeded"
    reason: "Completed"
    message: "Following."
    startTime: "2027-01-09T09:09:35Z"
    completionTime: "2027-01-09T09:09:36Z"
    rows:
      read: 5
      written: 5
      filtered: 0
      rejected: 0
      expired: 0
      kept: 0
    window:
      from: "2027-01-01T00:00:00Z"
      to: "2027-01-09T09:09:35Z"
    parameters:
      day: "20270101"
  retention:
    readThrough: "2027-01-09T09:09:35Z"
    seconds: 86400
  cronJobName: "nightly"
  jobName: "nightly-2"
  copy: "v1-e45023aaf11068633eda"
  coveredThrough: "2027-01-09T09:09:35Z"
  requests:
  - name: "nightly-5b5c698b1e"
  conditions:
  - type: "Ready"
    status: "True"
    reason: "Copying"
    message: "Copying."
    lastTransitionTime: "2027-01-09T09:09:35Z"
    observedGeneration: 1
---
apiVersion: "tablestoresync.io/v1alpha1"
kind: "DataSource"
metadata:
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  name: "from"
  namespace: "test"
  resourceVersion: "1"
  uid: "00000000-0000-0000-0000-000000000100"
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
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  name: "to"
  namespace: "test"
  resourceVersion: "2"
  uid: "00000000-0000-0000-0000-000000000105"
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
kind: "CronJob"
metadata:
  annotations:
    tablestoresync.io/owner: "nightly"
    tablestoresync.io/inputs: "d0c476239706cace"
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "scheduled-worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncschedule: "nightly"
  name: "nightly"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncSchedule"
    controller: true
    name: "nightly"
    uid: "00000000-0000-0000-0000-00000000010a"
  resourceVersion: "5"
  uid: "00000000-0000-0000-0000-000000000128"
spec:
  concurrencyPolicy: "Forbid"
  failedJobsHistoryLimit: 10
  jobTemplate:
    metadata:
      annotations:
        tablestoresync.io/owner: "nightly"
        tablestoresync.io/inputs: "8efc202e678b88e3"
        tablestoresync.io/copy: "v1-e45023aaf11068633eda"
      labels:
        app.kubernetes.io/component: "scheduled-worker"
        app.kubernetes.io/managed-by: "tablestore-sync"
        app.kubernetes.io/name: "tablestore-sync"
        tablestoresync.io/syncschedule: "nightly"
    spec:
      backoffLimit: 6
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
            - 143
      template:
        metadata:
          annotations:
            tablestoresync.io/owner: "nightly"
          labels:
            app.kubernetes.io/component: "scheduled-worker"
            app.kubernetes.io/managed-by: "tablestore-sync"
            app.kubernetes.io/name: "tablestore-sync"
            tablestoresync.io/syncschedule: "nightly"
        spec:
          automountServiceAccountToken: false
          containers:
          - args:
            - "pod"
            - "run"
            env:
            - name: "TABLESTORE_SYNC_LOG_FORMAT"
              value: "text"
            - name: "TABLESTORE_SYNC_JOB_UID"
              valueFrom:
                fieldRef:
                  apiVersion: "v1"
                  fieldPath: "metadata.labels['batch.kubernetes.io/controller-uid']"
            image: "worker:1"
            imagePullPolicy: "IfNotPresent"
            name: "worker"
            ports:
            - containerPort: 8080
              name: "http"
            resources:
              limits:
                memory: "2Gi"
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
              name: "nightly-5b5c698b1e"
            name: "request"
          - emptyDir: {}
            name: "tmp"
          - name: "secret-0"
            secret:
              secretName: "keys"
  schedule: "@yearly"
  successfulJobsHistoryLimit: 10
  suspend: false
  timeZone: "Asia/Shanghai"
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    tablestoresync.io/owner: "nightly"
    tablestoresync.io/inputs: "8efc202e678b88e3"
    tablestoresync.io/copy: "v1-e45023aaf11068633eda"
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "scheduled-worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncschedule: "nightly"
  name: "nightly-1"
  namespace: "test"
  resourceVersion: "9"
  uid: "00000000-0000-0000-0000-000000000142"
spec:
  backoffLimit: 6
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
        - 143
  template:
    metadata:
      annotations:
        tablestoresync.io/owner: "nightly"
      labels:
        app.kubernetes.io/component: "scheduled-worker"
        app.kubernetes.io/managed-by: "tablestore-sync"
        app.kubernetes.io/name: "tablestore-sync"
        tablestoresync.io/syncschedule: "nightly"
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - "pod"
        - "run"
        env:
        - name: "TABLESTORE_SYNC_LOG_FORMAT"
          value: "text"
        - name: "TABLESTORE_SYNC_JOB_UID"
          valueFrom:
            fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.labels['batch.kubernetes.io/controller-uid']"
        image: "worker:1"
        imagePullPolicy: "IfNotPresent"
        name: "worker"
        ports:
        - containerPort: 8080
          name: "http"
        resources:
          limits:
            memory: "2Gi"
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
          name: "nightly-5b5c698b1e"
        name: "request"
      - emptyDir: {}
        name: "tmp"
      - name: "secret-0"
        secret:
          secretName: "keys"
status:
  conditions:
  - message: "limit reached"
    status: "True"
    type: "Complete"
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    tablestoresync.io/owner: "nightly"
    tablestoresync.io/inputs: "8efc202e678b88e3"
    tablestoresync.io/copy: "v1-e45023aaf11068633eda"
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "scheduled-worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncschedule: "nightly"
  name: "nightly-2"
  namespace: "test"
  resourceVersion: "12"
  uid: "00000000-0000-0000-0000-000000000170"
spec:
  backoffLimit: 6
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
        - 143
  template:
    metadata:
      annotations:
        tablestoresync.io/owner: "nightly"
      labels:
        app.kubernetes.io/component: "scheduled-worker"
        app.kubernetes.io/managed-by: "tablestore-sync"
        app.kubernetes.io/name: "tablestore-sync"
        tablestoresync.io/syncschedule: "nightly"
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - "pod"
        - "run"
        env:
        - name: "TABLESTORE_SYNC_LOG_FORMAT"
          value: "text"
        - name: "TABLESTORE_SYNC_JOB_UID"
          valueFrom:
            fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.labels['batch.kubernetes.io/controller-uid']"
        image: "worker:1"
        imagePullPolicy: "IfNotPresent"
        name: "worker"
        ports:
        - containerPort: 8080
          name: "http"
        resources:
          limits:
            memory: "2Gi"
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
          name: "nightly-5b5c698b1e"
        name: "request"
      - emptyDir: {}
        name: "tmp"
      - name: "secret-0"
        secret:
          secretName: "keys"
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  annotations:
    tablestoresync.io/owner: "nightly"
    tablestoresync.io/inputs: "8efc202e678b88e3"
  creationTimestamp: "2027-01-09T09:09:35Z"
  generation: 1
  labels:
    app.kubernetes.io/component: "scheduled-worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncschedule: "nightly"
  name: "nightly-5b5c698b1e"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncSchedule"
    controller: true
    name: "nightly"
    uid: "00000000-0000-0000-0000-00000000010a"
  resourceVersion: "4"
  uid: "00000000-0000-0000-0000-000000000123"
data:
  request.json: "{\"dataSources\":{\"from\":{\"credentials\":{\"secretRef\":{\"name\"\
    :\"keys\"}},\"endpoint\":\"https://from.invalid\",\"instance\":\"from-db\"},\"\
    to\":{\"credentials\":{\"secretRef\":{\"name\":\"keys\"}},\"endpoint\":\"https://to.invalid\"\
    ,\"instance\":\"to-db\"}},\"generation\":1,\"name\":\"nightly\",\"namespace\"\
    :\"test\",\"schedule\":{\"cron\":\"@yearly\"},\"spec\":{\"mode\":\"Incremental\"\
    ,\"source\":{\"dataSource\":\"from\",\"tables\":{\"exclude\":[\"dev_tmp\"],\"\
    include\":[\"dev_*\"]}},\"target\":{\"dataSource\":\"to\",\"rename\":[{\"from\"\
    :\"dev_a\",\"to\":\"a\"}]},\"timeZone\":\"Asia/Shanghai\",\"workers\":2},\"uid\"\
    :\"00000000-0000-0000-0000-00000000010a\"}"
immutable: true
