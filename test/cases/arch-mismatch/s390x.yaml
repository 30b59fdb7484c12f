apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeSelector: { kubernetes.io/arch: s390x }
  containers:
    - name: app
      image: example.com/app:1
