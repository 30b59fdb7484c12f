description: AKS Automatic with a system pool in your subscription, as older clusters have
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/automatic/quick-automatic-managed-network.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/node-auto-provisioning-node-pools.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/deployment-safeguards.md
  - https://github.com/Azure/AKS/blob/master/CHANGELOG.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/concepts-storage.md
  - https://github.com/Azure/azure-policy/blob/master/built-in-policies/policyDefinitions/Kubernetes/NoAKSSpecificLabels.json
kubernetesVersion: '1.36'
provider: aks
pools:
  # AKS picks the size. From September 2024 to August 2025 its first choice was an arm64 one.
  - name: system
    arch: [amd64, arm64]
    nodes: { min: 3 }
    reserved: true
    labels:
      kubernetes.azure.com/mode: system
      kubernetes.azure.com/os-sku: AzureLinux
    wellKnownLabels: aks
    taints: ['CriticalAddonsOnly=true:NoSchedule']
    allocatable: { cpu: 3860m }
  # Node auto-provisioning makes these nodes for pending pods, in whichever D-family size fits.
  - name: default
    arch: amd64
    nodes: { min: 0 }
    wellKnownLabels: karpenter-azure
    labels:
      karpenter.sh/nodepool: default
      karpenter.azure.com/aksnodeclass: default
      karpenter.sh/capacity-type: on-demand
      karpenter.azure.com/sku-family: D
      kubernetes.azure.com/mode: user
      kubernetes.azure.com/ebpf-dataplane: cilium
    requirements:
      - { key: kubernetes.azure.com/priority, operator: NotIn, values: [spot] }
      - { key: kubernetes.azure.com/scalesetpriority, operator: NotIn, values: [spot] }
    allocatable: {} # any size, but no GPU
stockStorageClasses:
  - { name: default, default: true, accessModes: &disk [ReadWriteOnce, ReadWriteOncePod] }
  - { name: managed-csi, accessModes: *disk }
  - { name: managed-csi-premium, accessModes: *disk }
  - { name: managed-csi-premium-v2, accessModes: *disk }
  - { name: managed, accessModes: *disk }
  - { name: managed-premium, accessModes: *disk }
  - { name: azurefile-csi, accessModes: &share [ReadWriteOnce, ReadWriteOncePod, ReadOnlyMany, ReadWriteMany] }
  - { name: azurefile-csi-premium, accessModes: *share }
admission:
  excludedNamespaces:
    - kube-system
    - gatekeeper-system
    - azure-arc
    - azappconfig-system
    - azureml
    - dapr-system
    - dataprotection-microsoft
    - flux-system
    - acstor
    - sc-system
    - azure-extensions-usage-system
  podSecurity:
    enforce: baseline
    policy: aks-managed-baseline
    allowReadOnlyHostPaths: [/var/log, /hostfs]
    # AKS lists some of its own images. Its release notes name only this one.
    hostPathImages: [mcr.microsoft.com/oss/fluent/fluent-bit, mcr.microsoft.com/oss/v2/fluent/fluent-bit]
    unconfirmedHostPathImages: [mcr.microsoft.com/oss]
    refuseSysctls: [net.ipv4.tcp_rmem, net.ipv4.tcp_wmem]
  latestTags: { policy: Deployment Safeguards }
  sharedServiceSelectors: { policy: Deployment Safeguards }
  storageProvisioners:
    policy: Deployment Safeguards
    names: [kubernetes.io/azure-disk, kubernetes.io/azure-file]
  reservedLabels:
    policy: Deployment Safeguards
    domains: [kubernetes.azure.com]
    kinds: [Pod, Node, Service, Deployment, StatefulSet, ReplicaSet]
  # Safeguards demand requests, and are not known to add them to a bare Pod.
  missingRequests: { policy: Deployment Safeguards, level: notice, resources: [cpu, memory], kinds: [Pod] }
  roleGrants: { policy: aks-managed-block-nodes-proxy-rbac, whenExcluded: error, resources: [nodes/proxy] }
  # Azure's WireServer.
  serviceAddresses: { policy: AKS-managed admission policies, whenExcluded: error, addresses: [168.63.129.16] }
  externalIPs: { policy: AKS-managed admission policies, whenExcluded: error, fromVersion: '1.36' }
mutation:
  extendedResourceTolerations: true
  requests:
    - kinds: [Deployment, StatefulSet, DaemonSet, Job]
      default: &default { cpu: 500m, memory: 2048Mi }
      minimum: &minimum { cpu: 100m, memory: 100Mi }
      lowerToLimit: [cpu, memory]
      limitFromRequest: [cpu] # the documentation is unclear on CPU, so a missing limit is not held against the pod
    # Its Jobs are changed as any other. The CronJob itself is not, so a request above its limit is refused.
    - { kinds: [CronJob], default: *default, minimum: *minimum, limitFromRequest: [cpu] }
