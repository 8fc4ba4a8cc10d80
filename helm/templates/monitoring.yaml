{{- /* Arguments: root context, name, additional labels. */}}
{{- define "tablestore-sync.monitoringMetadata" -}}
name: {{ .name }}
namespace: {{ .root.Release.Namespace }}
labels: {{- merge (dict) (.labels | default dict) (include "tablestore-sync.labels" (list .root "monitoring") | fromYaml) | toYaml | nindent 2 }}
{{- end }}

{{- with .Values.monitoring.podMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "tablestore-sync.monitoringMetadata" (dict "root" $ "name" "tablestore-sync" "labels" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "tablestore-sync.selector" (list $ "operator") | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      interval: {{ .interval }}
      # Keeps the resource's namespace label instead of the operator pod's.
      honorLabels: true
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "tablestore-sync.monitoringMetadata" (dict "root" $ "name" "tablestore-sync-workers" "labels" .labels) | nindent 2 }}
spec:
  namespaceSelector:
    {{- if $.Values.watchNamespaces }}
    matchNames: {{ toJson $.Values.watchNamespaces }}
    {{- else }}
    any: true
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: tablestore-sync
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [worker, scheduled-worker]}
  podMetricsEndpoints:
    - port: http
      interval: {{ .interval }}
      # Adds the kind and name labels that the operator's metrics have.
      relabelings:
        {{- range list "SyncJob" "SyncSchedule" }}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_tablestoresync_io_{{ lower . }}], regex: (.+), targetLabel: name}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_tablestoresync_io_{{ lower . }}], regex: (.+), targetLabel: kind, replacement: {{ . }}}
        {{- end }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "tablestore-sync.monitoringMetadata" (dict "root" $ "name" "tablestore-sync" "labels" .labels) | nindent 2 }}
spec: {{- $.Files.Get "monitoring/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "tablestore-sync.monitoringMetadata" (dict "root" $ "name" "tablestore-sync-dashboard" "labels" .labels) | nindent 2 }}
data:
  tablestore-sync.json: {{ $.Files.Get "monitoring/dashboard.json" | fromJson | toJson | quote }}
{{- end }}
{{- end }}
