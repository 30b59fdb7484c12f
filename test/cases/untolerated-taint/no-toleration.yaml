apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeSelector: { pool: batch }
  containers:
    - name: app
      image: example.com/app:1
