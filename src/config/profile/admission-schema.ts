// What a platform refuses, and what it adds to a pod.
import * as z from 'zod';
import {
  flag,
  labelKey,
  labels,
  labelValue,
  level,
  matching,
  name,
  names,
  resources,
  taint,
  version,
} from './fields.ts';
import { quotaFields } from './quota-schema.ts';

/** Every field is optional, so that a profile can change one field of a refusal that it inherits. */
function refusal<Shape extends z.ZodRawShape>(description: string, shape: Shape) {
  return z
    .strictObject({
      policy: name.describe("The platform's own name for this refusal, for messages."),
      level: level.describe('error (default): refused. warning: there may be an exemption. notice: unconfirmed.'),
      note: name.describe('A sentence for its findings, such as how sure it is.'),
      whenExcluded: level.describe('The level in an excluded namespace. Default: off.'),
      fromVersion: version.describe('The first Kubernetes version that refuses it.'),
      beforeVersion: version.describe('The first Kubernetes version that no longer refuses it.'),
      ...shape,
    })
    .partial()
    .describe(description);
}

const labelKeys = z.array(labelKey);
const apiResources = names.describe('RESOURCE[.GROUP][/SUBRESOURCE], such as nodes/proxy or deployments.apps.');
const id = matching(/^\d{1,10}$/, 'a user id. Write a whole number').transform(Number);
const standard = z.enum(['privileged', 'baseline', 'restricted']);
const whenSelecting = z
  .record(z.string(), z.union([labelValue, z.array(labelValue)]))
  .describe('Node labels that the pod must ask for, each with a value or a list of values. An empty list: any value.');

/** Amounts that depend on the kind of node that a pod asks for. */
const amountsBySelection = {
  bySelection: z
    .array(z.strictObject({ whenSelecting, resources: resources.describe('The amounts for such a pod.') }))
    .describe('Other amounts for pods that ask for certain nodes. The first that matches applies.'),
  unlessSelecting: labelKeys.describe('Node labels whose selection lifts the amounts, unless bySelection matches.'),
};

const CONTROLS = [
  'apparmor',
  'capabilities',
  'host-namespaces',
  'host-path-volumes',
  'host-ports',
  'host-probes',
  'host-process',
  'privileged',
  'privilege-escalation',
  'proc-mount',
  'run-as-non-root',
  'run-as-user',
  'seccomp',
  'selinux',
  'sysctls',
  'volume-types',
] as const;

const podSecurity = refusal('The Pod Security Standard, with the exceptions that the platform makes.', {
  enforce: standard.describe('The standard. Default: baseline.'),
  statedOnly: flag.describe('Whether a pod may leave out the settings that restricted requires.'),
  skipControls: z.array(z.enum(CONTROLS)).describe('Controls of the standard that the platform does not enforce.'),
  allowCapabilities: names.describe('Capabilities that a container may add besides those of the standard.'),
  refuseSysctls: names.describe('Sysctls that the standard counts as safe and the platform does not.'),
  allowReadOnlyHostPaths: names.describe('Host folders that may be mounted read-only, with all that they hold.'),
  hostPathImages: names.describe('Repositories, or folders of them, whose containers may mount any host path.'),
  unconfirmedHostPathImages: names.describe('Others that may be allowed to. Their host paths get an advisory.'),
  hostPortAnnotation: labelKey.describe('With it, a bare Pod or the pod of a custom controller may have host ports.'),
  fillsIn: z.array(z.enum(CONTROLS)).describe('Controls whose setting the platform adds to a pod that leaves it out.'),
});

export const admissionSchema = z
  .strictObject({
    excludedNamespaces: names.describe('Namespaces where refusals take their whenExcluded level and requests stay.'),
    podSecurity: z
      .union([standard.transform((enforce) => ({ enforce })), podSecurity])
      .describe('The Pod Security Standard that is enforced: its name, or a mapping with exceptions.'),
    forbiddenTolerations: refusal('Tolerations that are refused.', {
      keys: labelKeys.describe('Taint keys that a pod may not tolerate.'),
      unconfirmedKeys: labelKeys.describe('Taint keys whose toleration may be refused.'),
      wildcard: flag.describe('Whether a toleration of every taint is refused.'),
    }),
    protectedNamespaces: refusal('Namespaces that a chart may not write to.', {
      names: names.describe('The namespaces.'),
      workloadsOnly: flag.describe('Whether objects that hold no pod are admitted there.'),
      kinds: names.describe('The kinds that are refused besides workloads. Any other gets an advisory. Default: all.'),
      admittedKinds: names.describe('The kinds that are admitted there.'),
    }),
    latestTags: refusal('Images that are tagged latest, or have neither tag nor digest.', {}),
    customSchedulers: refusal('A schedulerName other than default-scheduler.', {}),
    externalIPs: refusal('Services with spec.externalIPs.', {}),
    serviceAddresses: refusal('Services whose cluster, external or load balancer IP is a certain address.', {
      addresses: names.describe('The IP addresses.'),
    }),
    volumeTypes: refusal('Pods with certain types of volume.', {
      names: names.describe("The types as a pod's volumes spell them, such as csi."),
    }),
    sharedServiceSelectors: refusal('Two Services of one namespace with the same selector.', {}),
    mutatingAdmission: refusal('Every mutating webhook, mutating admission policy and binding of one.', {}),
    mutatingTargets: refusal('Mutating webhooks and policies on certain resources.', { resources: apiResources }),
    validatingTargets: refusal('Validating webhooks on certain resources.', { resources: apiResources }),
    roleGrants: refusal('Roles and ClusterRoles that grant certain resources.', { resources: apiResources }),
    clusterRoleBindings: refusal('ClusterRoleBindings to certain roles.', { roles: names.describe('The roles.') }),
    storageProvisioners: refusal('StorageClasses with certain provisioners.', {
      names: names.describe('The provisioners.'),
    }),
    reservedLabels: refusal("Labels of the platform's own on an object or its pods.", {
      domains: names.describe('The part of the key before the slash.'),
      kinds: names.describe('The kinds whose labels are examined. Pod covers pod templates. Default: all.'),
    }),
    nodeSelectors: refusal('Node labels that a selector or a required affinity may not name.', {
      keys: labelKeys.describe('Keys that are refused.'),
      knownKeys: labelKeys.describe('Keys that are admitted. If given, a key on neither list gets an advisory.'),
    }),
    missingRequests: refusal('Containers that request none of a resource.', {
      resources: names.describe('The resources, such as cpu and memory.'),
      kinds: names.describe('The workload kinds. Default: all.'),
    }),
    maximumRequests: refusal('Pods that request too much.', {
      resources: resources.describe('The most that one pod may request.'),
      ...amountsBySelection,
    }),
    antiAffinityMinimum: refusal('Pods with required pod anti-affinity that request too little.', {
      resources: resources.describe('The least that such a pod may request.'),
      ...amountsBySelection,
    }),
    accelerators: refusal('A request for an accelerator that selects none, and its toleration with no request.', {
      resources: labelKeys.describe('The extended resources, such as nvidia.com/gpu.'),
      selectors: labelKeys.describe('Node labels, one of which the pod must select.'),
    }),
    ...quotaFields,
    priorityClassQuota: refusal('Pods of certain priority classes, in a namespace with no quota for that class.', {
      names: names.describe('The PriorityClasses.'),
      exemptNamespaces: names.describe('Namespaces that need no quota of their own.'),
    }),
    assignedUserIds: refusal('A runAsUser or fsGroup outside the range that the platform gives the namespace.', {
      minimum: id.describe('The lowest id of any such range. Default: 1000000000.'),
    }),
  })
  .partial();

export const mutationSchema = z
  .strictObject({
    tolerations: z
      .array(
        z.strictObject({
          whenSelecting: labels.describe('Node labels that the pod asks for by selector or required affinity.'),
          tolerate: taint.describe('The taint that it then tolerates.'),
        }),
      )
      .describe('Tolerations that the platform adds.'),
    extendedResourceTolerations: flag.describe('Whether a pod tolerates taints keyed by a resource that it requests.'),
    requests: z
      .array(
        z
          .strictObject({
            kinds: names.describe('The workload kinds that this entry is for. Default: all.'),
            whenSelecting,
            withAntiAffinity: flag.describe('Whether this entry is only for pods with required pod anti-affinity.'),
            default: resources.describe('The request of a container that has neither request nor limit.'),
            minimum: resources.describe('What lower requests and limits are raised to.'),
            lowerToLimit: names.describe('Resources whose request is lowered to the limit, where it is above it.'),
            limitFromDefault: names.describe('Resources whose default is the limit too. Default: all that have one.'),
            limitFromRequest: names.describe(
              'Resources of which a request with no limit becomes the limit too. Default: all that have a default.',
            ),
            sumForInitContainers: names.describe(
              "Resources of which an init container that requests none gets the sum of the containers' requests.",
            ),
          })
          .partial(),
      )
      .describe("How the platform changes each container's requests. The first entry that matches applies."),
  })
  .partial();
