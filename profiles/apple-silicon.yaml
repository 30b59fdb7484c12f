description: A one-node kind cluster on a Mac with Apple silicon
asOf: 2026-12-25
sources:
  - https://github.com/kubernetes-sigs/kind/blob/main/pkg/cluster/internal/create/actions/kubeadminit/init.go
kubernetesVersion: '1.36'
provider: other
pools:
  # kind removes the control-plane taint from a lone node. Emulation of amd64 images is not counted on.
  - name: kind
    arch: arm64
    nodes: 1
    labels: { node-role.kubernetes.io/control-plane: '' }
    otherLabels: any
