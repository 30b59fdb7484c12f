apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  tolerations: [{ operator: Exists }]
  containers:
    - name: app
      image: example.com/app:1
