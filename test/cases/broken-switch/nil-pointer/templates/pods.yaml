apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: c, image: "example.com/app:1"}]
{{- if .Values.worker.enabled }}
---
apiVersion: v1
kind: Pod
metadata: {name: worker}
spec:
  containers:
    - name: c
      image: example.com/app:1
  activeDeadlineSeconds: {{ .Values.limits.seconds }}
{{- end }}
