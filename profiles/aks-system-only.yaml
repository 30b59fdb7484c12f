description: AKS Standard with only a tainted system pool
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-system-pools.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-labels.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/concepts-storage.md
kubernetesVersion: '1.36'
provider: aks
pools:
  - name: system
    arch: amd64
    reserved: true
    labels: { kubernetes.azure.com/mode: system }
    otherLabels: any
    taints: ['CriticalAddonsOnly=true:NoSchedule']
stockStorageClasses:
  - { name: default, default: true, accessModes: &disk [ReadWriteOnce, ReadWriteOncePod] }
  - { name: managed-csi, accessModes: *disk }
  - { name: managed-csi-premium, accessModes: *disk }
  - { name: managed-csi-premium-v2, accessModes: *disk }
  - { name: managed, accessModes: *disk }
  - { name: managed-premium, accessModes: *disk }
  - { name: azurefile-csi, accessModes: &share [ReadWriteOnce, ReadWriteOncePod, ReadOnlyMany, ReadWriteMany] }
  - { name: azurefile-csi-premium, accessModes: *share }
mutation:
  extendedResourceTolerations: true
