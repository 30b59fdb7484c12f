import { uniq } from 'es-toolkit';

/** The built-in APIs: group/version, kinds, the first 1.x that serves them by default, and the first that does not. */
const SERVED: [api: string, kinds: string, from?: number, before?: number][] = [
  ['v1', 'Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume'],
  ['v1', 'PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount'],
  ['admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration', 16],
  ['admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding', 30],
  ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding', 36],
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition', 16],
  ['apiregistration.k8s.io/v1', 'APIService'],
  ['apps/v1', 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet'],
  ['authentication.k8s.io/v1', 'TokenReview'],
  ['authentication.k8s.io/v1', 'SelfSubjectReview', 28],
  ['authorization.k8s.io/v1', 'LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview'],
  ['authorization.k8s.io/v1', 'SubjectAccessReview'],
  ['autoscaling/v1', 'HorizontalPodAutoscaler'],
  ['autoscaling/v2', 'HorizontalPodAutoscaler', 23],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 12, 26],
  ['batch/v1', 'Job'],
  ['batch/v1', 'CronJob', 21],
  ['batch/v1beta1', 'CronJob', 8, 25],
  ['certificates.k8s.io/v1', 'CertificateSigningRequest', 19],
  ['coordination.k8s.io/v1', 'Lease', 14],
  ['discovery.k8s.io/v1', 'EndpointSlice', 21],
  ['events.k8s.io/v1', 'Event', 19],
  ['flowcontrol.apiserver.k8s.io/v1', 'FlowSchema PriorityLevelConfiguration', 29],
  ['flowcontrol.apiserver.k8s.io/v1beta2', 'FlowSchema PriorityLevelConfiguration', 23, 29],
  ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema PriorityLevelConfiguration', 26, 32],
  ['networking.k8s.io/v1', 'NetworkPolicy'],
  ['networking.k8s.io/v1', 'Ingress IngressClass', 19],
  ['networking.k8s.io/v1', 'IPAddress ServiceCIDR', 33],
  ['networking.k8s.io/v1beta1', 'Ingress', 14, 22],
  ['node.k8s.io/v1', 'RuntimeClass', 20],
  ['policy/v1', 'PodDisruptionBudget', 21],
  ['policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy', 10, 25],
  ['rbac.authorization.k8s.io/v1', 'ClusterRole ClusterRoleBinding Role RoleBinding'],
  ['resource.k8s.io/v1', 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice', 34],
  ['scheduling.k8s.io/v1', 'PriorityClass', 14],
  ['storage.k8s.io/v1', 'StorageClass VolumeAttachment'],
  ['storage.k8s.io/v1', 'CSIDriver CSINode', 18],
  ['storage.k8s.io/v1', 'CSIStorageCapacity', 24],
  ['storage.k8s.io/v1', 'VolumeAttributesClass', 34],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 21, 27],
];

function servedBy(kubernetesVersion: string): string[] {
  const minor = Number(kubernetesVersion.split('.')[1]);
  return SERVED.filter(([, , from = 0, before = Infinity]) => from <= minor && minor < before).flatMap(([api, kinds]) =>
    kinds.split(' ').map((kind) => `${api}/${kind}`),
  );
}

/**
 * What `.Capabilities.APIVersions` holds on a cluster. Helm matches the text exactly, so each API
 * comes in both forms.
 */
export function apiVersionsFor(kubernetesVersion: string | undefined, further: string[]): string[] {
  const apis = [...(kubernetesVersion === undefined ? [] : servedBy(kubernetesVersion)), ...further];
  return uniq(apis.flatMap((api) => [api.replace(/\/[A-Z]\w*$/, ''), api]));
}
