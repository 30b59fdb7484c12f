name: small
kubernetesVersion: '1.33'
priorityClasses: [high]
storageClasses: [fast]
defaultStorageClass: false
pools:
  - name: x86
    arch: amd64
    nodes: 2
    labels: { pool: x86 }
    allocatable: { cpu: 4, memory: 8Gi }
  - name: arm
    arch: arm64
    nodes: 1
    labels: { pool: arm }
    allocatable: { cpu: 2, memory: 4Gi }
  - name: batch
    arch: amd64
    nodes: { min: 0, max: 4 }
    labels: { pool: batch }
    taints: ['batch=true:NoSchedule']
    allocatable: { cpu: 4, memory: 8Gi }
