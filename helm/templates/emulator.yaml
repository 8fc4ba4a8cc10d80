{{- if .Values.emulator.enabled }}
{{- $emulator := list . "emulator" -}}
apiVersion: v1
kind: Secret
metadata:
  name: tablestore-emulator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" $emulator | nindent 4 }}
data:
  accessKeyId: {{ .Values.emulator.accessKeyId | b64enc | quote }}
  accessKeySecret: {{ .Values.emulator.accessKeySecret | b64enc | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: tablestore-emulator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" $emulator | nindent 4 }}
spec:
  selector: {{- include "tablestore-sync.selector" $emulator | nindent 4 }}
  ports:
    - {name: http, port: 9400}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tablestore-emulator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "tablestore-sync.labels" $emulator | nindent 4 }}
spec:
  # Tables are in memory, so two pods would serve different data.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "tablestore-sync.selector" $emulator | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tablestore-sync.labels" $emulator | nindent 8 }}
    spec:
      {{- include "tablestore-sync.pod" . | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: emulator
          {{- include "tablestore-sync.container" $emulator | nindent 10 }}
          env:
            - name: ACCESS_KEY_ID
              valueFrom:
                secretKeyRef: {name: tablestore-emulator, key: accessKeyId}
            - name: ACCESS_KEY_SECRET
              valueFrom:
                secretKeyRef: {name: tablestore-emulator, key: accessKeySecret}
          args:
            - --bind=0.0.0.0
            - --port=9400
            - --access-key=$(ACCESS_KEY_ID):$(ACCESS_KEY_SECRET)
            - --instance=source
            - --instance=target
            {{- range .Values.emulator.generate }}
            - {{ printf "--generate=%s" . | quote }}
            {{- end }}
            {{- range .Values.emulator.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          ports:
            - {name: http, containerPort: 9400}
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
          resources: {{- toYaml .Values.emulator.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
{{- end }}
