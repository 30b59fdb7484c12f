apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: c, image: "example.com/app:1"}]
{{- if eq .Values.mode "split" }}
---
apiVersion: v1
kind: Pod
metadata: {name: worker}
spec:
  containers:
    - name: c
      image: example.com/app:1
  hostname: {{ include "renamed" . }}
{{- end }}
