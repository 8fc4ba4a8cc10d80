{{- /* A role and its binding. Arguments: root context, name, namespace (empty for cluster scope), rules. */}}
{{- define "tablestore-sync.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $metadata := dict "name" .name "labels" (include "tablestore-sync.labels" (list .root "operator") | fromYaml) }}
{{- if .namespace }}{{ $_ := set $metadata "namespace" .namespace }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- include .rules . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: tablestore-sync
    namespace: {{ .root.Release.Namespace }}
{{- end }}

{{- define "tablestore-sync.reconcileRules" -}}
- apiGroups: [tablestoresync.io]
  resources: [datasources, syncjobs, syncschedules]
  verbs: [get, list, watch]
- apiGroups: [tablestoresync.io]
  resources: [datasources/status, syncjobs/status, syncschedules/status]
  verbs: [update]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [batch]
  resources: [cronjobs]
  verbs: [get, list, watch, create, update, patch]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create, delete]
# Events show why a pod cannot start; the operator has no permission to check for a missing Secret.
- apiGroups: [""]
  resources: [events]
  verbs: [list, create]
{{- end }}

{{- define "tablestore-sync.leaseRules" -}}
# RBAC cannot restrict create by resourceNames.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [tablestore-sync]
  verbs: [get, patch]
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  name: tablestore-sync
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" (list . "operator") | nindent 4 }}
{{- include "tablestore-sync.grant" (dict "root" . "name" "tablestore-sync-lease" "namespace" .Release.Namespace "rules" "tablestore-sync.leaseRules") }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "tablestore-sync.grant" (dict "root" $ "name" "tablestore-sync" "namespace" . "rules" "tablestore-sync.reconcileRules") }}
{{- end }}
