// When each built-in API came and went, which one server cannot tell. The numbers are minor versions.

const RBAC = 'ClusterRole ClusterRoleBinding Role RoleBinding';
const APPS = 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';
const WEBHOOKS = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';
const POLICIES = 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding';

/** The first version that serves these by default. Any other kind of the server has been there since before 1.12. */
export const ADDED: [apiVersion: string, kinds: string, since: number][] = [
  ['admissionregistration.k8s.io/v1', WEBHOOKS, 16],
  ['admissionregistration.k8s.io/v1', POLICIES, 30],
  ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding', 36],
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition', 16],
  ['authentication.k8s.io/v1', 'SelfSubjectReview', 28],
  ['autoscaling/v2', 'HorizontalPodAutoscaler', 23],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 12],
  ['batch/v1', 'CronJob', 21],
  ['batch/v1beta1', 'CronJob', 8],
  ['certificates.k8s.io/v1', 'CertificateSigningRequest', 19],
  ['coordination.k8s.io/v1', 'Lease', 14],
  ['discovery.k8s.io/v1', 'EndpointSlice', 21],
  ['events.k8s.io/v1', 'Event', 19],
  ['flowcontrol.apiserver.k8s.io/v1', FLOW_CONTROL, 29],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, 23],
  ['flowcontrol.apiserver.k8s.io/v1beta3', FLOW_CONTROL, 26],
  ['networking.k8s.io/v1', 'Ingress IngressClass', 19],
  ['networking.k8s.io/v1', 'IPAddress ServiceCIDR', 33],
  ['networking.k8s.io/v1beta1', 'Ingress', 14],
  ['node.k8s.io/v1', 'RuntimeClass', 20],
  ['policy/v1', 'PodDisruptionBudget', 21],
  ['policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy', 10],
  ['resource.k8s.io/v1', 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice', 34],
  ['scheduling.k8s.io/v1', 'PriorityClass', 14],
  ['storage.k8s.io/v1', 'CSIDriver CSINode', 18],
  ['storage.k8s.io/v1', 'CSIStorageCapacity', 24],
  ['storage.k8s.io/v1', 'VolumeAttributesClass', 34],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 21],
];

/** The first version that no longer serves these. */
export const REMOVED: [apiVersion: string, kinds: string, removed: number][] = [
  ['admissionregistration.k8s.io/v1beta1', WEBHOOKS, 22],
  ['admissionregistration.k8s.io/v1beta1', POLICIES, 34],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 22],
  ['apiregistration.k8s.io/v1beta1', 'APIService', 22],
  ['apps/v1beta1', APPS, 16],
  ['apps/v1beta2', APPS, 16],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', 25],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 26],
  ['batch/v1beta1', 'CronJob', 25],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', 22],
  ['coordination.k8s.io/v1beta1', 'Lease', 22],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', 25],
  ['events.k8s.io/v1beta1', 'Event', 25],
  ['extensions/v1beta1', 'DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet', 16],
  ['extensions/v1beta1', 'Ingress', 22],
  ['flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL, 26],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, 29],
  ['flowcontrol.apiserver.k8s.io/v1beta3', FLOW_CONTROL, 32],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', 22],
  ['node.k8s.io/v1beta1', 'RuntimeClass', 25],
  ['policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy', 25],
  ['rbac.authorization.k8s.io/v1beta1', RBAC, 22],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', 22],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', 22],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 27],
];
