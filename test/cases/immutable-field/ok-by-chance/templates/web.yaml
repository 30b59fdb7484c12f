apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web-1.0.0
  template:
    metadata:
      labels:
        app: web-1.0.0
    spec:
      containers: [{name: main, image: 'example.com/app:1'}]
