apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: { name: metrics }
spec:
  image: example.com/x86:1
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: { name: db }
spec:
  instances: 2
  imageName: example.com/app:1
  affinity:
    nodeSelector: { pool: databases }
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: { name: canary }
spec:
  selector: { matchLabels: { app: canary } }
  template:
    metadata: { labels: { app: canary } }
    spec:
      containers: [{ name: app, image: example.com/armv7:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: operator }
spec:
  initContainers:
    - name: tools
      image: example.com/app:1
      command: [sh, -c, 'curl -LO https://example.com/tool-linux-amd64.tgz']
  containers:
    - name: operator
      image: example.com/app:1
      args: [--worker-image=example.com/x86:1]
