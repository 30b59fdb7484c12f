pools:
  - { name: work, arch: amd64, nodes: 2 }
admission:
  forbiddenTolerations: { keys: [CriticalAddonsOnly] }
