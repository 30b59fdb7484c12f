apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
spec:
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
        - name: cache
          image: {{ .Values.image }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
