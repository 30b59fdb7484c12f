description: Typhoon on amd64, with a tainted pool of arm64 workers
asOf: 2026-12-25
sources:
  - https://github.com/poseidon/typhoon/blob/main/docs/advanced/arm64.md
extends: typhoon-arm64
pools:
  - { name: controllers, arch: amd64 }
  - { name: workers, arch: amd64 }
  # The key is plain "arch", and nothing adds its toleration to a pod.
  - name: arm64
    arch: arm64
    labels: { node.kubernetes.io/node: '' }
    otherLabels: any
    taints: ['arch=arm64:NoSchedule']
