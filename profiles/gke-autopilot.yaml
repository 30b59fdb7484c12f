description: GKE Autopilot, with Arm nodes for pods that ask
asOf: 2026-10
sources:
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/autopilot-arm-workloads
  - https://docs.cloud.google.com/kubernetes-engine/docs/concepts/autopilot-resource-requests
  - https://docs.cloud.google.com/kubernetes-engine/docs/concepts/autopilot-security
  - https://github.com/GoogleCloudPlatform/ai-on-gke/pull/983
kubernetesVersion: '1.36'
pools:
  - { name: default, arch: amd64, nodes: { min: 0 }, otherLabels: any }
  - name: arm
    arch: arm64
    nodes: { min: 0 }
    otherLabels: any
    onlyForPodsSelecting: kubernetes.io/arch
    taints: ['kubernetes.io/arch=arm64:NoSchedule']
admission:
  podSecurity:
    enforce: baseline
    policy: GKE Warden
    # Autopilot allows unconfined seccomp, and its list of refusals does not name the other three.
    skipControls: [seccomp, apparmor, selinux, host-probes]
    allowCapabilities: [NET_RAW, SYS_PTRACE]
    allowReadOnlyHostPaths: [/var/log]
  protectedNamespaces: { policy: GKE Warden, names: [kube-system], workloadsOnly: true }
  externalIPs: { policy: GKE Warden }
  mutatingTargets:
    policy: GKE Warden
    resources:
      - nodes
      - persistentvolumes
      - certificatesigningrequests.certificates.k8s.io
      - tokenreviews.authentication.k8s.io
  nodeSelectors:
    policy: autogke-node-affinity-selector-limitation
    keys: [beta.kubernetes.io/arch, beta.kubernetes.io/os, cloud.google.com/gke-nodepool, type]
    knownKeys:
      - kubernetes.io/arch
      - kubernetes.io/os
      - topology.kubernetes.io/region
      - topology.kubernetes.io/zone
      - failure-domain.beta.kubernetes.io/region
      - failure-domain.beta.kubernetes.io/zone
      - sandbox.gke.io/runtime
      - cloud.google.com/compute-class
      - cloud.google.com/machine-family
      - cloud.google.com/gke-spot
      - cloud.google.com/gke-placement-group
      - cloud.google.com/gke-os-distribution
      - cloud.google.com/private-node
      - cloud.google.com/gke-accelerator
      - cloud.google.com/gke-ephemeral-storage-local-ssd
  maximumRequests:
    policy: Autopilot resource limits
    resources: { cpu: 30, memory: 110Gi, ephemeral-storage: 10Gi }
    unlessSelecting:
      - cloud.google.com/compute-class
      - cloud.google.com/machine-family
      - cloud.google.com/gke-accelerator
  antiAffinityMinimum:
    policy: Autopilot resource limits
    resources: { cpu: 500m, memory: 512Mi }
  accelerators:
    policy: autogke-gpu-limitation
    resources: [nvidia.com/gpu]
    selectors: [cloud.google.com/gke-accelerator, cloud.google.com/compute-class]
mutation:
  extendedResourceTolerations: true
  tolerations:
    - whenSelecting: { kubernetes.io/arch: arm64 }
      tolerate: kubernetes.io/arch=arm64:NoSchedule
  requests:
    - kinds: [DaemonSet]
      default: { cpu: 50m, memory: 100Mi, ephemeral-storage: 100Mi }
    - default: { cpu: 500m, memory: 2Gi, ephemeral-storage: 1Gi }
rules:
  needs-scale-up: notice # every workload waits for a node here
