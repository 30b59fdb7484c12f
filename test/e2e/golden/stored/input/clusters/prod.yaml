version: 1
name: prod
description: A cluster that uses the whole format
asOf: 2026-12-25
sources: [https://example.com/runbook]
extends: common.yaml
pools:
  - name: apps
    nodes: { min: 2, max: 4 }
    zones: [east, west]
    labels: { tier: '007' }
    allocatable: { cpu: 3860m, memory: 12Gi }
  - name: gpu
    arch: amd64
    nodes: { max: 2 }
    wellKnownLabels: karpenter
    requirements: [{ key: example.com/cores, operator: Gt, values: [4] }]
    taints: [{ key: nvidia.com/gpu, value: present, effect: NoSchedule }]
    allocatable: { cpu: 8, nvidia.com/gpu: 1 }
  - name: serverless
    arch: arm/v7
    otherLabels: any
    onlyForPodsSelecting: example.com/serverless
    taints: ['serverless=true:NoSchedule']
    daemonSets: false
  - name: windows
    arch: amd64
    os: windows
    osVersion: 10.0.20348
    taints: ['os=windows:NoSchedule']
priorityClasses: [high]
runtimeClasses: [gvisor]
storageClasses: [fast]
defaultStorageClass: false
admission:
  excludedNamespaces: [tools]
  podSecurity:
    enforce: baseline
    skipControls: [host-ports]
    allowCapabilities: [NET_RAW]
    refuseSysctls: [net.ipv4.tcp_syncookies]
    allowReadOnlyHostPaths: [/var/log]
  forbiddenTolerations: { keys: [CriticalAddonsOnly], unconfirmedKeys: [example.com/own], wildcard: true }
  protectedNamespaces: { names: [kube-system], workloadsOnly: true }
  latestTags: { policy: no-latest, level: warning, whenExcluded: notice, fromVersion: '1.29', beforeVersion: '1.40' }
  customSchedulers: {}
  externalIPs: {}
  sharedServiceSelectors: {}
  mutatingAdmission: { level: warning }
  mutatingTargets: { resources: [nodes] }
  roleGrants: { resources: [nodes/proxy] }
  clusterRoleBindings: { roles: [cluster-admin] }
  storageProvisioners: { names: [kubernetes.io/azure-disk] }
  reservedLabels: { domains: [platform.example.com] }
  nodeSelectors: { keys: [beta.kubernetes.io/os] }
  maximumRequests: { resources: { cpu: 30 }, unlessSelecting: [example.com/class] }
  antiAffinityMinimum: { resources: { cpu: 500m } }
  accelerators: { resources: [nvidia.com/gpu], selectors: [example.com/cores] }
mutation:
  tolerations: [{ whenSelecting: { kubernetes.io/os: windows }, tolerate: 'os=windows:NoSchedule' }]
  extendedResourceTolerations: true
  requests: [{ kinds: [Deployment], default: { cpu: 500m }, minimum: { cpu: 100m }, lowerToLimit: [cpu] }]
rules: { deprecated-label: warning }
