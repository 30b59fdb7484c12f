description: EKS with one managed node group of Graviton instances
asOf: 2024-12
sources:
  - https://github.com/awsdocs/amazon-eks-user-guide/tree/mainline/latest/ug/nodes
  - https://docs.aws.amazon.com/eks/latest/userguide/platform-versions.html
kubernetesVersion: '1.36'
kubernetesVersionSuffix: -eks-0000000 # stands for the build
provider: eks
pools:
  - { name: graviton, arch: arm64, otherLabels: any }
stockStorageClasses:
  - { name: gp2, accessModes: [ReadWriteOnce, ReadWriteOncePod] }
mutation:
  extendedResourceTolerations: true
