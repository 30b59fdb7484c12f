{{- range $name, $pod := .Values.pods }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}-{{ $.Chart.Version }}
spec:
  nodeSelector: {{- toYaml $pod.nodeSelector | nindent 4 }}
  containers:
    - name: app
      image: example.com/app:1
{{- end }}
