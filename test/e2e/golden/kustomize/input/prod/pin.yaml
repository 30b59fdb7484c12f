apiVersion: v1
kind: Pod
metadata:
  name: queue
spec:
  nodeSelector:
    kubernetes.io/arch: amd64
