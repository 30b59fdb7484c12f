pods:
  legacy:
    nodeSelector:
      kubernetes.io/arch: amd64
  web:
    nodeSelector:
      kubernetes.io/arch: amd64
