apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web-{{ .Chart.Version }}
  template:
    metadata:
      labels:
        app: web-{{ .Chart.Version }}
    spec:
      containers: [{name: main, image: 'example.com/app:1'}]
