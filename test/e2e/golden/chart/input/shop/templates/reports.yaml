{{- if .Values.reports.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: reports
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: reports
              image: "{{ .Values.reports.image.repository }}:{{ .Values.reports.image.tag }}"
          tolerations:
            - {key: dedicated, operator: Exists}
          {{- include "shop.placement" .Values.reports | nindent 10 }}
{{- end }}
