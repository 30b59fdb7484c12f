name: small
survive: [node, zone]
pools:
  - name: work
    arch: amd64
    nodes: 4
    zones: [a, b]
    allocatable: { cpu: 4, memory: 8Gi }
