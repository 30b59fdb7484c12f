name: pi
pools:
  - { name: pi, arch: arm64, nodes: 3 }
