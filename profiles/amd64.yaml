description: Any cluster of amd64 nodes
asOf: 2026-12-25
sources:
  - https://kubernetes.io/docs/reference/labels-annotations-taints/
pools:
  - { name: amd64, arch: amd64, otherLabels: any }
