apiVersion: v1
kind: Pod
metadata: { name: operator }
spec:
  containers:
    - name: app
      image: example.com/app:1
      args: [--worker-image=example.com/app:1]
