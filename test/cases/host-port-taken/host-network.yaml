apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  hostNetwork: true
  containers:
    - name: app
      image: example.com/app:1
      ports: [{ containerPort: 9100 }]
