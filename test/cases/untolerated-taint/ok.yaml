apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeSelector: { pool: batch }
  tolerations: [{ key: batch, operator: Exists }]
  containers:
    - name: app
      image: example.com/app:1
