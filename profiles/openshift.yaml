description: OpenShift on amd64, with its default security context constraints
asOf: 2026-12-25
sources:
  - https://github.com/openshift/cluster-kube-apiserver-operator/tree/main/bindata/bootkube/scc-manifests
  - https://github.com/openshift/openshift-docs/blob/main/modules/security-context-constraints-pre-allocated-values.adoc
  - https://github.com/openshift/openshift-docs/blob/main/snippets/default-projects.adoc
kubernetesVersion: '1.34' # OpenShift 4.21
# Charts look for these, and then leave their user ids out.
apiVersions:
  - apps.openshift.io/v1/DeploymentConfig
  - config.openshift.io/v1/ClusterVersion
  - image.openshift.io/v1/ImageStream
  - project.openshift.io/v1/Project
  - route.openshift.io/v1/Route
  - security.openshift.io/v1/SecurityContextConstraints
provider: other
pools:
  - name: control-plane
    arch: amd64
    reserved: true
    labels: { node-role.kubernetes.io/control-plane: '', node-role.kubernetes.io/master: '' }
    otherLabels: any
    taints: ['node-role.kubernetes.io/master:NoSchedule']
  - name: worker
    arch: amd64
    labels: { node-role.kubernetes.io/worker: '' }
    otherLabels: any
admission:
  # "default" is exempt too. It is left out, since here it mostly stands for a namespace that nobody named.
  excludedNamespaces: [kube-public, kube-system, openshift, openshift-infra, openshift-node]
  # OpenShift fills in what a pod leaves out, so only what it states can be refused.
  podSecurity:
    enforce: restricted
    policy: the restricted-v2 SCC
    statedOnly: true
    skipControls: [apparmor, host-probes, proc-mount, run-as-non-root, run-as-user]
  assignedUserIds: { policy: the restricted-v2 SCC, minimum: 1000000000 }
