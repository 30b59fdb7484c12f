survive: [node]
pools:
  - name: general
    arch: amd64
    nodes: {min: 2, max: 4}
    allocatable: {cpu: 3860m, memory: 14Gi}
  - name: search
    arch: amd64
    nodes: 3
    labels: {pool: search}
    taints: [pool=search:NoSchedule]
    allocatable: {cpu: 3860m, memory: 29Gi}
