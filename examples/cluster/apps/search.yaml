apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: search
  namespace: search
spec:
  interval: 10m
  chart:
    spec:
      chart: ./examples/cluster/charts/service
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    replicas: 2
    requests: {cpu: 2, memory: 24Gi}
    nodeSelector: {pool: search}
    tolerations:
      - {key: pool, value: search, effect: NoSchedule}
