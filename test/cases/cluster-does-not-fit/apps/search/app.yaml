apiVersion: apps/v1
kind: Deployment
metadata: {name: search}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers:
        - name: main
          image: example.com/app:1
          resources:
            requests:
              cpu: 2500m
