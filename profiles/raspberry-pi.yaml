description: k3s on Raspberry Pi boards with a 64-bit OS
asOf: 2026-12-25
sources:
  - https://github.com/k3s-io/docs/blob/main/docs/installation/requirements.md
kubernetesVersion: '1.36'
provider: other
pools:
  # k3s does not taint its servers. With a 32-bit OS, extend this and set the arch to arm/v7.
  - name: pi
    arch: arm64
    labels: { node.kubernetes.io/instance-type: k3s }
    otherLabels: any
stockStorageClasses:
  - { name: local-path, default: true }
