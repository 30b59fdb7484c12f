# Every field of profile format 1. Later releases must go on reading this file, so add to it and never edit it.
$schema: ../../../schemas/profile.schema.json
version: 1
name: whole
description: A cluster that uses the whole format
asOf: 2026-12-25
sources: [https://example.com/runbook]
extends: amd64
kubernetesVersion: 1.30
apiVersions: [monitoring.coreos.com/v1/ServiceMonitor]
pools:
  - name: amd64
    nodes: 3
    zones: [east, west]
    labels: { tier: system }
    otherLabels: none
    taints: ['CriticalAddonsOnly=true:NoSchedule', { key: spot, value: 'yes', effect: PreferNoSchedule }]
    allocatable: { cpu: 3860m, memory: 12Gi, nvidia.com/gpu: 1 }
    reserved: true
  - name: elastic
    arch: [arm64, arm/v7]
    nodes: { min: 0, max: 10 }
    wellKnownLabels: karpenter
    requirements: [{ key: example.com/cores, operator: Gt, values: [4] }]
    onlyForPodsSelecting: kubernetes.io/arch
    daemonSets: false
  - { name: windows, arch: amd64, os: windows, osVersion: 10.0.20348 }
priorityClasses: [high]
runtimeClasses: [gvisor]
storageClasses: [fast]
defaultStorageClass: fast
admission:
  excludedNamespaces: [tools]
  podSecurity:
    enforce: restricted
    skipControls: [seccomp]
    allowCapabilities: [NET_RAW]
    refuseSysctls: [net.ipv4.tcp_rmem]
    allowReadOnlyHostPaths: [/var/log]
  forbiddenTolerations: { keys: [CriticalAddonsOnly], unconfirmedKeys: [example.com/own], wildcard: true }
  protectedNamespaces: { names: [kube-system], workloadsOnly: true }
  latestTags: { policy: no-latest, level: warning, whenExcluded: notice, fromVersion: '1.29', beforeVersion: '1.40' }
  customSchedulers: {}
  externalIPs: {}
  sharedServiceSelectors: {}
  mutatingAdmission: {}
  mutatingTargets: { resources: [nodes] }
  roleGrants: { resources: [nodes/proxy] }
  clusterRoleBindings: { roles: [cluster-admin] }
  storageProvisioners: { names: [kubernetes.io/azure-disk] }
  reservedLabels: { domains: [example.com] }
  nodeSelectors: { keys: [beta.kubernetes.io/os], knownKeys: [kubernetes.io/arch] }
  maximumRequests: { resources: { cpu: 30 }, unlessSelecting: [example.com/class] }
  antiAffinityMinimum: { resources: { cpu: 500m } }
  accelerators: { resources: [nvidia.com/gpu], selectors: [example.com/accelerator] }
mutation:
  tolerations: [{ whenSelecting: { kubernetes.io/arch: arm64 }, tolerate: 'arch=arm64:NoSchedule' }]
  extendedResourceTolerations: true
  requests: [{ kinds: [Deployment], default: { cpu: 500m }, minimum: { cpu: 100m }, lowerToLimit: [cpu] }]
rules: { needs-scale-up: notice, deprecated-label: off }
