{{- if .Values.tenantRoles.install }}
{{- $read := list "get" "list" "watch" }}
{{- $write := list "create" "update" "patch" "delete" "deletecollection" }}
{{- range $role, $verbs := dict "view" $read "edit" (concat $read $write) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tablestore-sync-{{ $role }}
  labels: {{- include "tablestore-sync.labels" (list $ "tenant") | nindent 4 }}
    {{- if $.Values.tenantRoles.aggregate }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
    {{- end }}
rules:
  - apiGroups: [tablestoresync.io]
    resources: [datasources, syncjobs, syncschedules]
    verbs: [{{ join ", " $verbs }}]
  # For kubectl describe.
  - apiGroups: [""]
    resources: [events]
    verbs: [{{ join ", " $read }}]
{{- end }}
{{- end }}
