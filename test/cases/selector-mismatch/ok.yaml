apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeSelector: { pool: arm }
  containers:
    - name: app
      image: example.com/app:1
