apiVersion: example.com/v1
kind: Farm
metadata: { name: web }
spec:
  workers:
    containers: [{ name: app, image: example.com/app:1 }]
