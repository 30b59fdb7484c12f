apiVersion: v1
kind: Pod
metadata:
  name: queue
spec: {}
