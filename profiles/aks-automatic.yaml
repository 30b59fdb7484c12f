description: AKS Automatic with managed system pools, as all new clusters have
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/automatic/aks-automatic-managed-system-node-pools-about.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/node-auto-provisioning-node-pools.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/deployment-safeguards.md
  - https://github.com/Azure/AKS/blob/master/CHANGELOG.md
  - https://github.com/Azure/prometheus-collector/blob/11bb952d7b1a16d0b40a21582070dc8b01bd49d8/custom-ns/doc/automatic-investigation/aks-automatic-msnp-kube-system-findings.md
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/concepts-storage.md
  - https://github.com/Azure/azure-policy/blob/master/built-in-policies/policyDefinitions/Kubernetes/NoAKSSpecificLabels.json
kubernetesVersion: '1.36'
provider: aks
pools:
  - name: hostedpool
    arch: amd64
    nodes: { min: 3 }
    reserved: true
    labels:
      agentpool: hostedpool
      kubernetes.azure.com/agentpool: hostedpool
      kubernetes.azure.com/mode: system
      kubernetes.azure.com/hostedvm: 'true'
    wellKnownLabels: aks
    taints:
      - CriticalAddonsOnly=true:NoSchedule
      - CriticalAddonsOnly=true:NoExecute
      - kubernetes.azure.com/hostedvm=true:NoSchedule
    allocatable: { cpu: 3860m }
  - name: system-surge
    arch: amd64
    reserved: true
    wellKnownLabels: karpenter-azure
    labels:
      karpenter.sh/nodepool: system-surge
      karpenter.sh/capacity-type: on-demand
      karpenter.azure.com/sku-family: D
      kubernetes.azure.com/mode: system
    requirements:
      - { key: kubernetes.azure.com/priority, operator: NotIn, values: [spot] }
      - { key: kubernetes.azure.com/scalesetpriority, operator: NotIn, values: [spot] }
    taints: ['CriticalAddonsOnly=true:NoSchedule']
    allocatable: {}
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
  forbiddenTolerations:
    policy: aks-managed-critical-addons-only
    whenExcluded: warning # whether a customer's exclusion lifts it is unconfirmed
    keys: [CriticalAddonsOnly]
    unconfirmedKeys: [kubernetes.azure.com/hostedvm]
    wildcard: true
  protectedNamespaces:
    policy: aks-managed-protect-system-namespaces
    whenExcluded: error
    names:
      - acstor
      - aks-command
      - aks-istio-egress
      - aks-istio-ingress
      - aks-istio-system
      - aks-periscope
      - aks-static-egress-gateway
      - app-routing-system
      - azappconfig-system
      - azure-extensions-usage-system
      - azureml
      - azuresecuritylinuxagent
      - calico-system
      - dapr-system
      - dataprotection-microsoft
      - flux-system
      - gatekeeper-system
      - kube-system
      - sc-system
      - tigera-system
  customSchedulers: { policy: aks-managed-custom-scheduler, whenExcluded: error }
  # Azure's WireServer.
  serviceAddresses: { policy: AKS-managed admission policies, whenExcluded: error, addresses: [168.63.129.16] }
  externalIPs: { policy: AKS-managed admission policies, whenExcluded: error }
  mutatingAdmission: { policy: AKS-managed admission policies, whenExcluded: error, beforeVersion: '1.36' }
  mutatingTargets:
    policy: AKS-managed admission policies
    whenExcluded: error
    fromVersion: '1.36'
    resources: &protected
      - nodes
      - persistentvolumes
      - certificatesigningrequests.certificates.k8s.io
      - tokenreviews.authentication.k8s.io
  validatingTargets:
    policy: AKS-managed admission policies
    level: warning
    whenExcluded: warning
    note: Clusters have been reported to refuse this, though AKS documents it only for mutating webhooks.
    resources: *protected
  # Bindings to some privileged roles are refused; which roles is unconfirmed.
  clusterRoleBindings: { policy: AKS-managed admission policies, level: notice, roles: [cluster-admin] }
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
rules:
  needs-scale-up: notice # every workload waits for a node here
