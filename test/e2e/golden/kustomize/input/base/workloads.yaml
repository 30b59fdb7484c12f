apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: example.com/api:1
---
apiVersion: v1
kind: Pod
metadata:
  name: queue
spec:
  containers:
    - name: queue
      image: example.com/queue:1
---
apiVersion: v1
kind: Pod
metadata:
  name: archive
spec:
  nodeSelector:
    disk: hdd
  containers:
    - name: archive
      image: example.com/queue:1
