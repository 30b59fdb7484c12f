description: GKE Standard with an amd64 and an Arm node pool
asOf: 2026-10
sources:
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/prepare-arm-workloads-for-deployment
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/gpus
kubernetesVersion: '1.36'
kubernetesVersionSuffix: -gke.3302001
pools:
  - { name: default, arch: amd64, otherLabels: any }
  - name: arm
    arch: arm64
    otherLabels: any
    taints: ['kubernetes.io/arch=arm64:NoSchedule']
mutation:
  extendedResourceTolerations: true
  tolerations:
    - whenSelecting: { kubernetes.io/arch: arm64 }
      tolerate: kubernetes.io/arch=arm64:NoSchedule
