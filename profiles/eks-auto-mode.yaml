description: EKS Auto Mode with its two built-in NodePools
asOf: 2024-12
sources:
  - https://github.com/awsdocs/amazon-eks-user-guide/tree/mainline/latest/ug/automode
  - https://docs.aws.amazon.com/eks/latest/userguide/create-node-pool.html
  - https://docs.aws.amazon.com/eks/latest/userguide/platform-versions.html
kubernetesVersion: '1.36'
kubernetesVersionSuffix: -eks-0000000 # stands for the build
provider: eks
pools:
  - name: system
    arch: [amd64, arm64]
    nodes: { min: 0 }
    reserved: true
    wellKnownLabels: eks-auto-mode
    labels:
      karpenter.sh/nodepool: system
      karpenter.sh/capacity-type: on-demand
      eks.amazonaws.com/compute-type: auto
      eks.amazonaws.com/nodeclass: default
    requirements:
      - { key: eks.amazonaws.com/instance-category, operator: In, values: [c, m, r] }
      - { key: eks.amazonaws.com/instance-generation, operator: Gt, values: [4] }
    taints: ['CriticalAddonsOnly:NoSchedule'] # the key is documented; the empty value and the effect are assumed
    allocatable: { pods: 110 } # any size, but no GPU
  - name: general-purpose
    arch: amd64
    nodes: { min: 0 }
    wellKnownLabels: eks-auto-mode
    labels:
      karpenter.sh/nodepool: general-purpose
      karpenter.sh/capacity-type: on-demand
      eks.amazonaws.com/compute-type: auto
      eks.amazonaws.com/nodeclass: default
    requirements:
      - { key: eks.amazonaws.com/instance-category, operator: In, values: [c, m, r] }
      - { key: eks.amazonaws.com/instance-generation, operator: Gt, values: [4] }
    allocatable: { pods: 110 }
# Auto Mode has an EBS driver of its own, and brings no class. The others are AWS's add-ons for shared storage.
volumeDrivers: [ebs.csi.eks.amazonaws.com, efs.csi.aws.com, fsx.csi.aws.com, fsx.openzfs.csi.aws.com, s3.csi.aws.com]
# Where a cluster has EKS's old class, it needs the other EBS driver.
stockStorageClasses:
  - { name: gp2, provisioner: kubernetes.io/aws-ebs }
mutation:
  extendedResourceTolerations: true
rules:
  needs-scale-up: notice # every workload waits for a node here
