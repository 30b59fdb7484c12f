description: AKS Automatic with an arm64 NodePool added
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/node-auto-provisioning-node-pools.md
  - https://github.com/Azure-Samples/aks-labs/blob/main/docs/operations/scaling-with-keda-and-karpenter.md
extends: aks-automatic
pools:
  # You create this NodePool and choose its name. It is untainted, so any pod may land on it.
  - name: arm64
    arch: arm64
    nodes: { min: 0 }
    wellKnownLabels: karpenter-azure
    labels:
      karpenter.azure.com/sku-family: D
      kubernetes.azure.com/mode: user
    requirements:
      - { key: karpenter.sh/nodepool, operator: NotIn, values: [default, system-surge] }
    allocatable: {}
