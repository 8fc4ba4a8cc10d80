{{- $operator := list . "operator" -}}
{{- $checksum := dict "checksum/settings" (include "tablestore-sync.settings" . | sha256sum) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tablestore-sync
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" $operator | nindent 4 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  selector:
    matchLabels: {{- include "tablestore-sync.selector" $operator | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "tablestore-sync.labels" $operator | fromYaml) (.Values.operator.labels | default dict) | toYaml | nindent 8 }}
      annotations: {{- merge $checksum (.Values.operator.annotations | default dict) | toYaml | nindent 8 }}
    spec:
      {{- include "tablestore-sync.pod" . | nindent 6 }}
      serviceAccountName: tablestore-sync
      {{- range $key, $value := pick .Values.operator "nodeSelector" "tolerations" "priorityClassName" }}
      {{- if $value }}{{ dict $key $value | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "tablestore-sync.selector" $operator | nindent 14 }}
      containers:
        - name: operator
          {{- include "tablestore-sync.container" $operator | nindent 10 }}
          args: [/etc/tablestore-sync/settings.yaml]
          env:
            # An environment variable, because Kustomize cannot replace an image inside settings.yaml.
            - {name: WORKER_IMAGE, value: {{ include "tablestore-sync.image" (list . "worker") | quote }}}
            - {name: TABLESTORE_SYNC_LOG_FORMAT, value: {{ .Values.logFormat }}}
            - {name: TABLESTORE_SYNC_LOG_LEVEL, value: {{ .Values.operator.logLevel | default "info" }}}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml .Values.operator.resources | nindent 12 }}
          volumeMounts:
            - {name: settings, mountPath: /etc/tablestore-sync, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: tablestore-sync-settings}
{{- if gt (int .Values.operator.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tablestore-sync
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" $operator | nindent 4 }}
spec:
  maxUnavailable: 1
  # An unhealthy operator pod must not block a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "tablestore-sync.selector" $operator | nindent 6 }}
{{- end }}
