apiVersion: v1
kind: Pod
metadata: { name: typos }
spec:
  toleration: [{ key: batch, operator: Exists }]
  containers:
    - name: app
      image: example.com/app:1
      nodeSelector: { pool: arm }
      resources:
        requests: { cpu: 2 }
        limits: { cpu: 1, memory: 3500m }
---
apiVersion: v1
kind: Pod
metadata: { name: important }
spec:
  priorityClassName: hihg
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: { name: budget }
spec: { minAvailable: 1 }
