description: Any cluster with untainted amd64 and arm64 nodes
asOf: 2026-12-25
sources:
  - https://kubernetes.io/docs/reference/labels-annotations-taints/
pools:
  - { name: amd64, arch: amd64, otherLabels: any }
  - { name: arm64, arch: arm64, otherLabels: any }
