description: Any cluster of arm64 nodes
asOf: 2026-12-25
sources:
  - https://kubernetes.io/docs/reference/labels-annotations-taints/
pools:
  - { name: arm64, arch: arm64, otherLabels: any }
