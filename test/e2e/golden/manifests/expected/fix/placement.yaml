apiVersion: v1
kind: Pod
metadata: { name: misspelt }
spec:
  nodeSelector:
    kubernetes.io/arch: arm64 # as uname prints it
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: old-label }
spec:
  nodeSelector:
    beta.kubernetes.io/arch: amd64
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: near-miss }
spec:
  nodeSelector: { pool: batch }
  tolerations:
    - { key: batch, value: 'yes', effect: NoSchedule }
    - key: batch
      operator: Equal
      value: "true"
      effect: NoSchedule
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: batch/v1
kind: Job
metadata: { name: nightly }
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: { pool: batch }
      tolerations: [{ key: batch, operator: Exists }]
      containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      containers: [{ name: app, image: example.com/app:1 }]
      tolerations:
        - key: batch
          operator: Equal
          value: "true"
          effect: NoSchedule
---
apiVersion: v1
kind: Pod
metadata: { name: spread, labels: { app: spread } }
spec:
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: { matchLabels: { app: spread } }
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: follower }
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector: { matchLabels: { app: leader } }
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Pod
metadata:
  name: accepted
  annotations:
    arch-lint.io/ignore: selector-mismatch
    arch-lint.io/ignore-reason: The GPU pool comes next month
spec:
  nodeSelector: { pool: gpu }
  containers: [{ name: app, image: example.com/app:1 }]
