description: GKE Standard with an amd64 and an Arm node pool
asOf: 2026-10
sources:
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/prepare-arm-workloads-for-deployment
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/gpus
kubernetesVersion: '1.36'
kubernetesVersionSuffix: -gke.3302001
provider: gke
pools:
  - { name: default, arch: amd64, otherLabels: any }
  - name: arm
    arch: arm64
    otherLabels: any
    taints: ['kubernetes.io/arch=arm64:NoSchedule']
stockStorageClasses:
  - { name: standard-rwo, default: true, accessModes: &disk [ReadWriteOnce, ReadWriteOncePod, ReadOnlyMany] }
  - { name: premium-rwo, accessModes: *disk }
  - { name: standard, accessModes: *disk }
admission:
  priorityClassQuota:
    policy: GKE's limit on critical priority classes
    names: [system-cluster-critical, system-node-critical]
    exemptNamespaces: [kube-system]
mutation:
  extendedResourceTolerations: true
  tolerations:
    - whenSelecting: { kubernetes.io/arch: arm64 }
      tolerate: kubernetes.io/arch=arm64:NoSchedule
