description: AKS Standard with a Linux and a Windows user pool
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-system-pools.md
  - https://github.com/MicrosoftDocs/azure-docs/issues/52226
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/learn/quick-windows-container-deploy-cli.md
extends: aks-standard
pools:
  # AKS does not taint Windows nodes, so a pod that selects no OS may land here.
  - name: windows
    arch: amd64
    os: windows
    osVersion: 10.0.26100 # Server 2025, the default from Kubernetes 1.36
    labels: { kubernetes.azure.com/mode: user }
    otherLabels: any
