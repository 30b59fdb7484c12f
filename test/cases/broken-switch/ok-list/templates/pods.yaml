apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: c, image: "example.com/app:1"}]
{{- if .Values.jobs }}
---
apiVersion: v1
kind: Pod
metadata: {name: worker}
spec:
  containers:
    - name: c
      image: example.com/app:1
  hostname: {{ (first .Values.jobs).host.name }}
{{- end }}
