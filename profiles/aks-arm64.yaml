description: AKS Standard with a tainted system pool and an arm64 user pool
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-arm64-vms.md
extends: aks-standard
pools:
  - { name: user, arch: arm64 }
