pools:
  - { name: busy, arch: amd64, nodes: 2, hostPortsInUse: [9100] }
