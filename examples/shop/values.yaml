web:
  replicas: 2
  image:
    repository: registry.example.com/shop/web
  resources:
    requests: {cpu: 250m, memory: 256Mi}
  nodeSelector: {}
  tolerations: []

migrate:
  image:
    repository: registry.example.com/shop/migrate
    tag: "4.2.0"
  nodeSelector: {}
  tolerations: []

logAgent:
  image:
    repository: registry.example.com/shop/log-agent
    tag: "1.9.3"
  nodeSelector:
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
  tolerations: []

worker:
  image:
    repository: registry.example.com/shop/worker
  # Arm nodes are cheaper.
  nodeSelector:
    kubernetes.io/arch: arm64
  tolerations: []
