apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeSelector: { beta.kubernetes.io/os: linux }
  containers:
    - name: app
      image: example.com/app:1
