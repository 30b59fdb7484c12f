description: EKS where every pod matches a Fargate profile
asOf: 2024-12
sources:
  - https://github.com/awsdocs/amazon-eks-user-guide/blob/mainline/latest/ug/nodes/fargate.adoc
  - https://github.com/awsdocs/amazon-eks-user-guide/blob/mainline/latest/ug/nodes/fargate-pod-configuration.adoc
  - https://github.com/frappe/helm/issues/182
  - https://github.com/kubernetes/ingress-nginx/issues/4888
  - https://github.com/freegroup/kube-s3/issues/14
  - https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/810
  - https://github.com/cert-manager/csi-driver/issues/267
kubernetesVersion: '1.36'
kubernetesVersionSuffix: -eks-0000000 # stands for the build
provider: eks
pools:
  # Each pod gets a node of its own, up to this size, and need not tolerate that node's taint.
  - name: fargate
    arch: amd64
    labels: { eks.amazonaws.com/compute-type: fargate }
    requirements:
      - { key: topology.kubernetes.io/region, operator: Exists }
      - { key: topology.kubernetes.io/zone, operator: Exists }
    allocatable: { cpu: 16, memory: 120Gi, ephemeral-storage: 175Gi }
    daemonSets: false
# Pods can mount only EFS, and only a volume that exists already.
defaultStorageClass: false
volumeDrivers: [efs.csi.aws.com]
stockStorageClasses:
  - { name: gp2, provisioner: kubernetes.io/aws-ebs }
  - { name: gp3, provisioner: ebs.csi.aws.com } # a cluster need not have it, but the name is an EBS volume type
admission:
  volumeTypes: { policy: Fargate's scheduler, names: [awsElasticBlockStore, csi] }
  # The guide names privileged containers, host ports and the host network. The rest is from the scheduler's reports.
  podSecurity:
    enforce: restricted
    policy: Fargate's scheduler
    statedOnly: true
    skipControls:
      [apparmor, host-probes, proc-mount, run-as-non-root, run-as-user, seccomp, selinux, sysctls, volume-types]
