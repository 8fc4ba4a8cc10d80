{{/* Arguments, here and in the other helpers that take a list: root context, component name. */}}
{{- define "tablestore-sync.selector" -}}
app.kubernetes.io/name: tablestore-sync
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "tablestore-sync.labels" -}}
{{ include "tablestore-sync.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "tablestore-sync.image" -}}
{{- $root := first . -}}
{{ $root.Values.image.repository }}/{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end }}

{{- define "tablestore-sync.emulatorEndpoint" -}}
http://tablestore-emulator.{{ .Release.Namespace }}.svc:9400
{{- end }}

{{/* The pod and container settings below meet the Pod Security level "restricted". */}}
{{- define "tablestore-sync.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "tablestore-sync.container" -}}
image: {{ include "tablestore-sync.image" . | quote }}
imagePullPolicy: {{ (first .).Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "tablestore-sync.settings" -}}
{{- $endpoints := .Values.allowedEndpoints | default list }}
{{- if .Values.emulator.enabled }}
{{- $endpoints = append $endpoints (include "tablestore-sync.emulatorEndpoint" .) }}
{{- end }}
{{- $worker := dict
  "imagePullPolicy" .Values.image.pullPolicy
  "imagePullSecrets" (.Values.image.pullSecrets | default list)
  "logFormat" .Values.logFormat
  "resources" dict
  "manyTablesResources" dict
  "probeResources" dict }}
{{- range $key, $value := .Values.worker }}
{{- if $value }}{{ $_ := set $worker $key $value }}{{ end }}
{{- end }}
{{- $settings := dict
  "watchNamespaces" (.Values.watchNamespaces | default list)
  "leaderElection" (dict "namespace" .Release.Namespace "lease" "tablestore-sync")
  "allowedEndpoints" $endpoints
  "allowedServiceAccounts" (.Values.allowedServiceAccounts | default list)
  "allowedPodMetadata" (.Values.allowedPodMetadata | default list)
  "scheduleStartDeadlineSeconds" (.Values.scheduleStartDeadlineSeconds | default 900 | int)
  "worker" $worker }}
{{- if .Values.rrsa.oidcProviderArn }}
{{- $_ := set $settings "rrsa" (ternary .Values.rrsa (omit .Values.rrsa "stsEndpoint") (not (empty .Values.rrsa.stsEndpoint))) }}
{{- end }}
{{- toYaml $settings }}
{{- end }}
