apiVersion: v1
kind: Pod
metadata: { name: left }
spec:
  nodeSelector: { pool: arm }
  containers:
    - name: app
      image: example.com/app:1
      resources: { requests: { cpu: 1500m } }
---
apiVersion: v1
kind: Pod
metadata: { name: right }
spec:
  nodeSelector: { pool: arm }
  containers:
    - name: app
      image: example.com/app:1
      resources: { requests: { cpu: 1500m } }
