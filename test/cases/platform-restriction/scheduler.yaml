apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  schedulerName: own
  containers:
    - name: app
      image: example.com/app:1
