apiVersion: v1
kind: ResourceQuota
metadata: { name: budget }
spec: { hard: { requests.cpu: '1' } }
---
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example.com/app:1
      resources: { requests: { cpu: 2 } }
