apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        kubernetes: {{ .Capabilities.KubeVersion.Version }}
        has-cache: {{ .Capabilities.APIVersions.Has "example.com/v1/Cache" | quote }}
    spec:
      nodeSelector:
        tier: {{ .Values.tier | quote }}
      initContainers:
        - name: wait
          image: example.com/app:1
          resources:
            requests: {memory: 1Ki}
      containers:
        - name: web
          image: {{ .Values.image }}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports: [{port: 80}]
