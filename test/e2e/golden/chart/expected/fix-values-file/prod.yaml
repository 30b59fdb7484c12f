# Production.
web:
  replicas: 2 # one for each zone
  tolerations:
    - { key: spot, operator: Exists }
  nodeSelector:
    kubernetes.io/arch: null
worker:
  nodeSelector:
    disk: ssd
