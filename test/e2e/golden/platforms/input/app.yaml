apiVersion: v1
kind: Pod
metadata: { name: addon }
spec:
  hostNetwork: true
  tolerations:
    - { key: CriticalAddonsOnly, operator: Exists }
  volumes: [{ name: root, hostPath: { path: / } }]
  containers:
    - name: app
      image: example.com/app:latest
      securityContext:
        privileged: true
        capabilities: { add: [SYS_ADMIN] }
---
apiVersion: v1
kind: Pod
metadata: { name: settings, namespace: kube-system }
spec:
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: tolerant }
spec:
  tolerations: [{ operator: Exists, effect: NoSchedule }]
  containers: [{ name: app, image: example.com/app:1 }]
