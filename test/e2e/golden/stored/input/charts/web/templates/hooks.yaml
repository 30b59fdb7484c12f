apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: urgent
  annotations: {helm.sh/hook: pre-install}
value: 1000
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "5"}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {kubernetes.io/arch: s390x}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      containers: [{name: migrate, image: example.com/app:1}]
---
apiVersion: v1
kind: Pod
metadata:
  name: skipped-test
  annotations: {helm.sh/hook: test}
spec:
  nodeSelector: {kubernetes.io/arch: s390x}
  containers: [{name: test, image: example.com/app:1}]
