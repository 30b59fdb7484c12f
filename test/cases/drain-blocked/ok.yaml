apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: main
          image: example.com/app:1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: web}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
        - name: main
          image: example.com/app:1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: agent}
spec:
  maxUnavailable: 0
  selector: {matchLabels: {app: agent}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: off-peak}
spec:
  replicas: 0
  strategy: {type: Recreate}
  selector: {matchLabels: {app: off-peak}}
  template:
    metadata: {labels: {app: off-peak}}
    spec:
      containers:
        - name: main
          image: example.com/app:1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: off-peak}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: off-peak}}
