description: Typhoon with arm64 controllers and workers
asOf: 2026-12-25
sources:
  - https://github.com/poseidon/typhoon/blob/main/docs/advanced/arm64.md
kubernetesVersion: '1.36'
provider: other
pools:
  # These are not kubeadm's keys, so a control-plane toleration does not match.
  - name: controllers
    arch: arm64
    reserved: true
    labels: { node.kubernetes.io/controller: 'true' }
    otherLabels: any
    taints: ['node-role.kubernetes.io/controller:NoSchedule']
  - name: workers
    arch: arm64
    labels: { node.kubernetes.io/node: '' }
    otherLabels: any
