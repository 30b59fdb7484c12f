{{- $labels := include "shop.labels" (dict "root" . "component" "worker") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Chart.Name }}-worker
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      containers:
        - name: worker
          image: {{ .Values.worker.image.repository }}:{{ .Chart.AppVersion }}
      {{- include "shop.placement" .Values.worker | nindent 6 }}
