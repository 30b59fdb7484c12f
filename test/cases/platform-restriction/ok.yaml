apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  schedulerName: default-scheduler
  containers:
    - name: app
      image: example.com/app:1
