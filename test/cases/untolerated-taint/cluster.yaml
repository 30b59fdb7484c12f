pools:
  - { name: work, arch: amd64, nodes: 2 }
  - name: batch
    arch: amd64
    nodes: 2
    labels: { pool: batch }
    taints: ['batch=true:NoSchedule']
