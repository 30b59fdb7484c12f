apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ .Chart.Version | replace "." "-" }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ .Values.web.image }}
