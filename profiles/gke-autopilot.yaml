description: GKE Autopilot, with Arm nodes for pods that ask
asOf: 2026-10
sources:
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/autopilot-arm-workloads
  - https://docs.cloud.google.com/kubernetes-engine/docs/concepts/autopilot-resource-requests
  - https://docs.cloud.google.com/kubernetes-engine/docs/concepts/autopilot-security
  - https://docs.cloud.google.com/kubernetes-engine/docs/how-to/autopilot-hostport
  - https://github.com/GoogleCloudPlatform/ai-on-gke/pull/983
kubernetesVersion: '1.36'
kubernetesVersionSuffix: -gke.3302001
provider: gke
pools:
  - name: default
    arch: amd64
    nodes: { min: 0 }
    otherLabels: any
    requirements:
      # The Arm families, as nodes and as Google's pages spell them.
      - { key: cloud.google.com/machine-family, operator: NotIn, values: &arm [c4a, n4a, t2a, C4A, N4A, T2A] }
      - { key: cloud.google.com/compute-class, operator: NotIn, values: &classes [autopilot-arm, autopilot-arm-spot] }
  - name: arm
    arch: arm64
    nodes: { min: 0 }
    otherLabels: any
    requirements:
      - { key: cloud.google.com/machine-family, operator: In, values: *arm }
    onlyForPodsSelecting: [kubernetes.io/arch, cloud.google.com/machine-family]
    taints: ['kubernetes.io/arch=arm64:NoSchedule']
  # These classes are Arm by themselves. Any other is amd64 unless the pod asks otherwise.
  - name: autopilot-arm
    arch: arm64
    nodes: { min: 0 }
    otherLabels: any
    requirements:
      - { key: cloud.google.com/compute-class, operator: In, values: *classes }
    onlyForPodsSelecting: cloud.google.com/compute-class
    taints: ['kubernetes.io/arch=arm64:NoSchedule']
stockStorageClasses:
  - { name: standard-rwo, default: true, accessModes: &disk [ReadWriteOnce, ReadWriteOncePod, ReadOnlyMany] }
  - { name: premium-rwo, accessModes: *disk }
  - { name: standard, accessModes: *disk }
admission:
  priorityClassQuota:
    policy: GKE's limit on critical priority classes
    names: [system-cluster-critical, system-node-critical]
    exemptNamespaces: [kube-system]
  podSecurity:
    enforce: baseline
    policy: GKE Warden
    # Autopilot allows unconfined seccomp, and its list of refusals does not name the other three.
    skipControls: [seccomp, apparmor, selinux, host-probes]
    allowCapabilities: [NET_RAW, SYS_PTRACE]
    allowReadOnlyHostPaths: [/var/log]
    hostPortAnnotation: autopilot.gke.io/host-port-assignment
    fillsIn: [seccomp]
  protectedNamespaces:
    policy: GKE Warden
    names: [kube-system, gke-gmp-system, gke-managed-filestorecsi]
    kinds: [ConfigMap, Lease, Secret, Service, ServiceAccount]
    admittedKinds: [Role, RoleBinding]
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
      - cloud.google.com/gke-accelerator-count
      - cloud.google.com/gke-tpu-accelerator
      - cloud.google.com/gke-tpu-topology
      - cloud.google.com/gke-ephemeral-storage-local-ssd
  maximumRequests:
    policy: Autopilot resource limits
    resources: &most { cpu: 30, memory: 110Gi, ephemeral-storage: 10Gi }
    bySelection:
      - whenSelecting: &general
          cloud.google.com/compute-class: [autopilot, autopilot-spot, autopilot-arm, autopilot-arm-spot]
        resources: *most
      - whenSelecting: &balanced { cloud.google.com/compute-class: Balanced }
        resources: { cpu: 222, memory: 851Gi, ephemeral-storage: 10Gi }
      - whenSelecting: { cloud.google.com/compute-class: Scale-Out, kubernetes.io/arch: arm64 }
        resources: { cpu: 43, memory: 172Gi, ephemeral-storage: 10Gi }
      - whenSelecting: &scale-out { cloud.google.com/compute-class: Scale-Out }
        resources: { cpu: 54, memory: 216Gi, ephemeral-storage: 10Gi }
      - { whenSelecting: { cloud.google.com/machine-family: [c2, C2] }, resources: { cpu: 58, memory: 218Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c2d, C2D] }, resources: { cpu: 110, memory: 835Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c3, C3] }, resources: { cpu: 174, memory: 1345Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c3d, C3D] }, resources: { cpu: 358, memory: 2750Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c4, C4] }, resources: { cpu: 286, memory: 2140Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c4a, C4A] }, resources: { cpu: 70, memory: 540Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c4d, C4D] }, resources: { cpu: 382, memory: 2905Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [c4n, C4N] }, resources: { cpu: 192, memory: 1488Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [h3, H3] }, resources: { cpu: 86, memory: 330Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [h4d, H4D] }, resources: { cpu: 192, memory: 1400Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [m4, M4] }, resources: { cpu: 224, memory: 5952Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [n4, N4] }, resources: { cpu: 78, memory: 600Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [n4a, N4A] }, resources: { cpu: 64, memory: 512Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [n4d, N4D] }, resources: { cpu: 94, memory: 768Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [t2a, T2A] }, resources: { cpu: 46, memory: 172Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [t2d, T2D] }, resources: { cpu: 58, memory: 218Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [z3, Z3] }, resources: { cpu: 174, memory: 1406Gi } }
      - { whenSelecting: { cloud.google.com/machine-family: [z4d, Z4D] }, resources: { cpu: 382, memory: 3024Gi } }
    # The maximums of custom classes and of accelerators are not checked.
    unlessSelecting: &hardware
      - cloud.google.com/compute-class
      - cloud.google.com/machine-family
      - cloud.google.com/gke-accelerator
      - cloud.google.com/gke-tpu-accelerator
  antiAffinityMinimum:
    policy: Autopilot resource limits
    resources: &least { cpu: 500m, memory: 512Mi }
    bySelection:
      - { whenSelecting: *general, resources: *least }
      - { whenSelecting: *balanced, resources: { cpu: 1, memory: 4Gi } }
      - { whenSelecting: *scale-out, resources: { cpu: 500m, memory: 2Gi } }
    unlessSelecting: *hardware
  accelerators:
    policy: autogke-gpu-limitation
    resources: [nvidia.com/gpu]
    selectors: [cloud.google.com/gke-accelerator, cloud.google.com/compute-class]
mutation:
  extendedResourceTolerations: true
  tolerations:
    - { whenSelecting: { kubernetes.io/arch: arm64 }, tolerate: &taint 'kubernetes.io/arch=arm64:NoSchedule' }
    - { whenSelecting: { cloud.google.com/machine-family: c4a }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/machine-family: n4a }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/machine-family: t2a }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/machine-family: C4A }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/machine-family: N4A }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/machine-family: T2A }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/compute-class: autopilot-arm }, tolerate: *taint }
    - { whenSelecting: { cloud.google.com/compute-class: autopilot-arm-spot }, tolerate: *taint }
  # Pods may burst, so only ephemeral storage is given a limit.
  requests:
    - kinds: [DaemonSet]
      default: { cpu: 50m, memory: 100Mi, ephemeral-storage: 100Mi }
      <<: &always
        lowerToLimit: [cpu, memory, ephemeral-storage]
        limitFromDefault: [ephemeral-storage]
        limitFromRequest: [ephemeral-storage]
        sumForInitContainers: [cpu, memory]
    - whenSelecting: { cloud.google.com/compute-class: Performance }
      default: { ephemeral-storage: 1Gi }
      <<: *always
    - whenSelecting: { cloud.google.com/gke-accelerator: [] }
      default: { ephemeral-storage: 1Gi }
      <<: *always
    - whenSelecting: *balanced
      withAntiAffinity: true
      default: { cpu: 2, memory: 8Gi, ephemeral-storage: 1Gi }
      <<: *always
    - default: { cpu: 500m, memory: 2Gi, ephemeral-storage: 1Gi }
      <<: *always
rules:
  needs-scale-up: notice # every workload waits for a node here
