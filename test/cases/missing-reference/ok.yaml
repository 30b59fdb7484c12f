apiVersion: v1
kind: ServiceAccount
metadata: { name: migrate }
---
apiVersion: v1
kind: Pod
metadata: { name: migrate, annotations: { helm.sh/hook: post-install } }
spec:
  serviceAccountName: migrate
  restartPolicy: Never
  containers:
    - name: app
      image: example.com/app:1
