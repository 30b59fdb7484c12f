version: 1
kubernetesVersion: '1.31'
apiVersions: [example.com/v1/Cache]
pools:
  - name: system
    arch: amd64
    nodes: 1
    taints: ['CriticalAddonsOnly=true:NoSchedule']
    reserved: true
  - name: apps
    arch: [amd64, aarch64]
    nodes: 1
