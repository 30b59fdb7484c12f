apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  {{- with .Values.nodeSelector }}
  nodeSelector: {{- toYaml . | nindent 4 }}
  {{- end }}
  containers:
    - name: app
      image: example.com/app:1
