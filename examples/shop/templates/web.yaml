{{- $labels := include "shop.labels" (dict "root" . "component" "web") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Chart.Name }}-web
spec:
  replicas: {{ .Values.web.replicas }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      containers:
        - name: web
          image: {{ .Values.web.image.repository }}:{{ .Chart.AppVersion }}
          ports:
            - {name: http, containerPort: 8080}
          resources: {{- toYaml .Values.web.resources | nindent 12 }}
      {{- include "shop.placement" .Values.web | nindent 6 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Chart.Name }}-web
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
