resources:
  - workloads.yaml
