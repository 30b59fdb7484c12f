apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: checkout
  namespace: checkout
spec:
  interval: 10m
  chart:
    spec:
      chart: ./examples/cluster/charts/service
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    replicas: 3
    requests: {cpu: 500m, memory: 1Gi}
