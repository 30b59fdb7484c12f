{{- $labels := include "shop.labels" (dict "root" . "component" "log-agent") }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Chart.Name }}-log-agent
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      containers:
        - name: agent
          image: {{ .Values.logAgent.image.repository }}:{{ .Values.logAgent.image.tag }}
      {{- include "shop.placement" .Values.logAgent | nindent 6 }}
