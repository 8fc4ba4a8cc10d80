apiVersion: v1
kind: ConfigMap
metadata:
  name: tablestore-sync-settings
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" (list . "operator") | nindent 4 }}
data:
  settings.yaml: | {{- include "tablestore-sync.settings" . | nindent 4 }}
