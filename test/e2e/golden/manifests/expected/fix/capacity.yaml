apiVersion: v1
kind: Pod
metadata: { name: huge }
spec:
  containers:
    - name: app
      image: example.com/app:1
      resources:
        limits: { memory: 64Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: one-per-node }
spec:
  replicas: 5
  selector: { matchLabels: { app: one-per-node } }
  template:
    metadata: { labels: { app: one-per-node } }
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: { matchLabels: { app: one-per-node } }
      containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: ingress }
spec:
  replicas: 3
  selector: { matchLabels: { app: ingress } }
  template:
    metadata: { labels: { app: ingress } }
    spec:
      containers:
        - name: app
          image: example.com/app:1
          ports: [{ containerPort: 80, hostPort: 80 }]
  strategy:
    rollingUpdate:
      maxUnavailable: 1
---
apiVersion: v1
kind: Pod
metadata: { name: left }
spec:
  nodeSelector: { pool: arm }
  containers: [{ name: app, image: example.com/app:1, resources: { requests: { cpu: 1500m } } }]
---
apiVersion: v1
kind: Pod
metadata: { name: right }
spec:
  nodeSelector: { pool: arm }
  containers: [{ name: app, image: example.com/app:1, resources: { requests: { cpu: 1500m } } }]
