---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  annotations:
    tablestoresync.io/owner: "cpu"
    tablestoresync.io/inputs: "inputs"
  labels:
    app.kubernetes.io/component: "worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncjob: "cpu"
  name: "cpu-eac7e59bba"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncJob"
    controller: true
    name: "cpu"
    uid: "uid"
data:
  request.json: "{\"dataSources\":{\"from\":{\"credentials\":{\"secretRef\":{\"name\"\
    :\"keys\"}},\"endpoint\":\"https://from.invalid\",\"instance\":\"from-db\"},\"\
    to\":{\"credentials\":{\"secretRef\":{\"name\":\"to.keys\"}},\"endpoint\":\"https://to.invalid\"\
    ,\"instance\":\"to-db\"}},\"generation\":1,\"name\":\"cpu\",\"namespace\":\"test\"\
    ,\"spec\":{\"pod\":{\"annotations\":{\"note\":\"$(HOME)\",\"tablestoresync.io/owner\"\
    :\"other\"},\"labels\":{\"app.kubernetes.io/component\":\"mine\",\"team\":\"a\"\
    },\"nodeSelector\":{\"pool\":\"batch\"},\"priorityClassName\":\"low\",\"serviceAccountName\"\
    :\"allowed\",\"tolerations\":[{\"key\":\"batch\",\"operator\":\"Exists\"}]},\"\
    rerun\":\"$(HOME)\",\"source\":{\"dataSource\":\"from\",\"table\":\"cpu\"},\"\
    target\":{\"dataSource\":\"to\"}},\"uid\":\"uid\"}"
immutable: true
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    tablestoresync.io/owner: "cpu"
    tablestoresync.io/inputs: "inputs"
  labels:
    app.kubernetes.io/component: "worker"
    app.kubernetes.io/managed-by: "tablestore-sync"
    app.kubernetes.io/name: "tablestore-sync"
    tablestoresync.io/syncjob: "cpu"
  name: "cpu-eac7e59bba"
  namespace: "test"
  ownerReferences:
  - apiVersion: "tablestoresync.io/v1alpha1"
    kind: "SyncJob"
    controller: true
    name: "cpu"
    uid: "uid"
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
        - 11
        - 143
  template:
    metadata:
      annotations:
        note: "$(HOME)"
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
        - mountPath: "/etc/tablestore-sync/secrets/to.keys"
          name: "secret-1"
          readOnly: true
      enableServiceLinks: false
      imagePullSecrets:
      - name: "registry"
      nodeSelector:
        pool: "batch"
      priorityClassName: "low"
      restartPolicy: "Never"
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "allowed"
      tolerations:
      - key: "batch"
        operator: "Exists"
      volumes:
      - configMap:
          name: "cpu-eac7e59bba"
        name: "request"
      - emptyDir: {}
        name: "tmp"
      - name: "secret-0"
        secret:
          secretName: "keys"
      - name: "secret-1"
        secret:
          secretName: "to.keys"
  ttlSecondsAfterFinished: 604800
