apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  securityContext: { runAsNonRoot: true, runAsUser: 0 }
  containers:
    - name: app
      image: example.com/app:1
