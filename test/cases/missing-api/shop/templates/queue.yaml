apiVersion: example.com/v1
kind: Queue
metadata: {name: orders}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: main, image: "example.com/app:1"}]
