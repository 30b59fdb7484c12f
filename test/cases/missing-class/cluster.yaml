priorityClasses: [high]
pools:
  - { name: work, arch: amd64, nodes: 2 }
