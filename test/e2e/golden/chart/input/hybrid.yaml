name: hybrid
kubernetesVersion: '1.33'
pools:
  - name: x86
    arch: amd64
    nodes: 2
    taints: ['dedicated=apps:NoSchedule']
  - name: graviton
    arch: arm64
    nodes: 2
    taints: ['dedicated=apps:NoSchedule']
