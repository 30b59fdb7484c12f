name: small
kubernetesVersion: '1.33'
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
