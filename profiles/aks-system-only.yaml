description: AKS Standard with only a tainted system pool
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-system-pools.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-labels.md
kubernetesVersion: '1.36'
pools:
  - name: system
    arch: amd64
    reserved: true
    labels: { kubernetes.azure.com/mode: system }
    otherLabels: any
    taints: ['CriticalAddonsOnly=true:NoSchedule']
mutation:
  extendedResourceTolerations: true
