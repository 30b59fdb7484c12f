pools:
  - { name: work, arch: amd64, nodes: { min: 0, max: 3 } }
  - name: batch
    arch: amd64
    nodes: 2
    labels: { pool: batch }
    taints: ['batch=true:NoSchedule']
