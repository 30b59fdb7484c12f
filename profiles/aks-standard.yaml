description: AKS Standard with a tainted system pool and an amd64 user pool
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-system-pools.md
extends: aks-system-only
pools:
  - name: user
    arch: amd64
    labels: { kubernetes.azure.com/mode: user }
    otherLabels: any
