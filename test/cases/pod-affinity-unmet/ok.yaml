apiVersion: apps/v1
kind: Deployment
metadata: { name: leader }
spec:
  selector: { matchLabels: { app: leader } }
  template:
    metadata: { labels: { app: leader } }
    spec:
      containers:
        - name: app
          image: example.com/app:1
---
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector: { matchLabels: { app: leader } }
  containers:
    - name: app
      image: example.com/app:1
