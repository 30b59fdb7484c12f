{{- if .Values.tolerations }}{{ fail "Move it to server.tolerations" }}{{ end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers: [{name: main, image: 'example.com/app:1'}]
      tolerations: {{ toJson .Values.server.tolerations }}
