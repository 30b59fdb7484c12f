apiVersion: v1
kind: Pod
metadata: { name: web, namespace: kube-system }
spec:
  containers:
    - name: app
      image: example.com/app:1
