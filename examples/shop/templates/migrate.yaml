apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Chart.Name }}-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ .Values.migrate.image.repository }}:{{ .Values.migrate.image.tag }}
          args: [up]
      {{- include "shop.placement" .Values.migrate | nindent 6 }}
