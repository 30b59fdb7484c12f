apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeSelector: { kubernetes.io/arch: amd64 }
  containers:
    - name: app
      image: example.com/app:1
