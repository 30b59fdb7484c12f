description: kubespray with an amd64 control plane and 32-bit Arm workers
asOf: 2026-12-25
sources:
  - https://github.com/kubernetes-sigs/kubespray/issues/4294
  - https://github.com/kubernetes/kubernetes/pull/115742
kubernetesVersion: '1.26' # the last release with node binaries for 32-bit Arm
provider: other
pools:
  - name: control-plane
    arch: amd64
    reserved: true
    labels: { node-role.kubernetes.io/control-plane: '' }
    otherLabels: any
    taints: ['node-role.kubernetes.io/control-plane:NoSchedule']
  - { name: workers, arch: arm/v7, otherLabels: any }
