# Production.
web:
  replicas: 2 # one for each zone
  tolerations:
    - { key: spot, operator: Exists }
worker:
  nodeSelector:
    disk: ssd
