import * as z from 'zod';
import { admissionSchema, mutationSchema } from './admission-schema.ts';
import * as field from './fields.ts';
import { parseArch, parseHostPort, parseKubernetesVersion, parseOs } from './spelling.ts';
import { PROVIDERS } from './well-known.ts';

function oneOrMore(item: z.ZodType<string>) {
  return z.union([item, z.array(item).min(1, 'the list is empty. Name at least one.')]);
}

const COMPARISONS = ['Gt', 'Lt', 'Gte', 'Lte'] as const;

function valuesProblem({ operator, values = [] }: { operator: string; values?: string[] }): string | undefined {
  if (operator.endsWith('In')) return values.length > 0 ? undefined : `${operator} needs at least one value.`;
  if (operator.includes('Exist')) return values.length === 0 ? undefined : `${operator} takes no values. Remove them.`;
  return /^\d+$/.test(values.join()) ? undefined : `${operator} takes one whole number, such as values: [4].`;
}

const requirement = z
  .strictObject({
    key: field.labelKey.describe('The node label.'),
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist', ...COMPARISONS]).describe('As in a Karpenter NodePool.'),
    values: z.array(field.labelValue).optional().describe('What the operator compares with.'),
  })
  .superRefine((given, context) => {
    const message = valuesProblem(given);
    if (message) context.addIssue({ code: 'custom', message });
  });

const nodeRange = z
  .strictObject({
    min: field.count.describe('The fewest nodes. Default: 0.'),
    max: field.count.describe('The most nodes. Default: no ceiling.'),
  })
  .partial();

const clusterVersion = field.parsed((given) => {
  const { version, suffix = '' } = parseKubernetesVersion(given);
  return version + suffix;
});

const hostPort = field.parsed((given) => {
  const { port, protocol } = parseHostPort(given);
  return `${port}/${protocol}`;
});

const storageClass = z.strictObject({
  name: field.name.describe('The StorageClass.'),
  provisioner: field.name.optional().describe('Its provisioner, which volumeDrivers must have. Absent: unchecked.'),
  accessModes: z
    .array(z.enum(['ReadWriteOnce', 'ReadWriteOncePod', 'ReadOnlyMany', 'ReadWriteMany']))
    .min(1, 'the list is empty. Name at least one.')
    .optional()
    .describe('The modes that it offers for a file system. Absent: unchecked.'),
});

const stockClass = storageClass.extend({
  default: field.flag.optional().describe('Whether it serves claims that name no class.'),
});

const optionalPoolFields = z
  .strictObject({
    arch: oneOrMore(field.parsed(parseArch).meta({ examples: ['amd64', 'arm64', 'arm/v7'] })).describe(
      'The CPU architecture. A list: a node may be any of them. Required unless the pool is inherited.',
    ),
    os: oneOrMore(field.parsed(parseOs).meta({ examples: ['linux', 'windows'] })).describe('Default: linux.'),
    osVersion: field
      .matching(/^\d+\.\d+\.\d+(\.\d+)?$/, 'a Windows build. Write it as 10.0.20348')
      .describe('The Windows build, such as 10.0.20348. Absent: unchecked.'),
    nodes: z.union([field.count, nodeRange]).describe('A count, or {min, max}. Absent: some, and unchecked.'),
    zones: z.array(field.labelValue).describe('Nodes are dealt round-robin to these. Absent: no zone label.'),
    labels: field.labels.describe('Labels on every node. Arch, os, hostname and zone labels are added.'),
    otherLabels: z.enum(['none', 'any']).describe('any: labels that are not listed may have any value. Default: none.'),
    requirements: z.array(requirement).describe('Labels whose value is chosen for the pod, as Karpenter does.'),
    wellKnownLabels: z.enum(PROVIDERS).describe("This provider's own labels may have any value that a pod asks for."),
    onlyForPodsSelecting: oneOrMore(field.labelKey).describe(
      'Only pods that select by such a label are given these nodes.',
    ),
    taints: z.array(field.taint).describe('KEY[=VALUE]:EFFECT, or {key, value, effect}.'),
    allocatable: field.resources.describe('Per node. Absent: unchecked. Present: an unlisted extended resource is 0.'),
    hostPortsInUse: z.array(hostPort).describe('Ports that are taken on every node, such as 9100 or 53/UDP.'),
    reserved: field.flag.describe('Kept for the platform, so a DaemonSet need not cover it. Default: false.'),
    daemonSets: field.flag.describe('Whether the nodes can run DaemonSet pods. Default: true.'),
  })
  .partial();

const pool = z.strictObject({
  name: field.name.describe('Names the pool in findings, and matches it to an inherited pool.'),
  ...optionalPoolFields.shape,
});

const loss = z.enum(['node', 'zone']);

const argoCluster = z
  .strictObject({
    name: field.name.describe("The cluster's name in Argo CD, such as in-cluster. Default: the profile's."),
    server: field.text.describe("Its API server's URL, as destinations spell it."),
    labels: field.labels.describe('The labels of its Secret, which the clusters generator selects by.'),
    annotations: z.record(z.string(), field.text).describe('The annotations of its Secret.'),
  })
  .partial();

export const profileSchema = z
  .strictObject({
    $schema: z.string().describe('For editors; arch-lint ignores it.'),
    version: field
      .matching(/^1$/, 'a profile format that this release reads. Write 1, or upgrade arch-lint')
      .transform(Number)
      .describe('The version of this format: 1.'),
    name: field.name.describe("Names the profile in findings. Default: the file's name."),
    description: field.text.describe('One line about the cluster.'),
    asOf: field.matching(/^\d{4}-\d\d(-\d\d)?$/, 'a date. Write it as 2026-08-21').describe('The date of its facts.'),
    sources: field.names.describe('Where its facts come from.'),
    extends: oneOrMore(field.name).describe(
      'Presets, or files relative to this one: profiles, or what `profile import` reads. Later ones win. Pools merge by name; maps merge.',
    ),
    kubernetesVersion: clusterVersion.describe("Given to Helm, with that version's built-in APIs."),
    kubernetesVersionSuffix: field
      .matching(/^([-+][\w.+-]+)?$/, 'a suffix. Write it as -eks-4f2d1a or +k3s1')
      .describe("What the vendor appends to the cluster's version, unless that has a suffix of its own."),
    apiVersions: z
      .array(field.matching(/^[\w.-]+(\/\w+){0,2}$/, 'an API. Write GROUP/VERSION or GROUP/VERSION/Kind'))
      .describe('Further APIs for Helm: GROUP/VERSION or GROUP/VERSION/Kind.'),
    otherApis: z
      .enum(['none', 'any'])
      .describe('none: apiVersions is complete, so a kind that nothing defines is an error. Default: any.'),
    nodePorts: z
      .strictObject({ min: field.count.describe('The lowest.'), max: field.count.describe('The highest.') })
      .refine(({ min, max }) => min <= max, 'min is above max. Swap them.')
      .describe('The ports that a Service may take on the nodes. Default: 30000 to 32767.'),
    provider: z
      .enum(['aks', 'eks', 'gke', 'other'])
      .describe("The managed service. Selecting an open label of another one's is a warning. Absent: unchecked."),
    argo: argoCluster.describe('How Argo CD knows this cluster. It is not inherited.'),
    pools: z.array(pool).describe('The groups of like nodes.'),
    survive: z
      .union([loss, z.array(loss)])
      .describe('What fits must still fit after the worst loss of a node, or of a zone. Absent: unchecked.'),
    priorityClasses: field.names.describe('The PriorityClasses of the cluster. Absent: unchecked.'),
    runtimeClasses: field.names.describe('The RuntimeClasses of the cluster. Absent: unchecked.'),
    storageClasses: z
      .array(z.union([field.name, storageClass]))
      .describe('The StorageClasses of the cluster: names, or {name, provisioner, accessModes}. Absent: unchecked.'),
    stockStorageClasses: z.array(stockClass).describe('The classes that the platform brings. A cluster may have more.'),
    volumeDrivers: field.names.describe('The provisioners that a StorageClass can use here. Absent: unchecked.'),
    defaultStorageClass: z
      .union([z.literal(false), field.name])
      .describe('The class of claims that name none, or false if there is none. Absent: unchecked.'),
    admission: admissionSchema.describe('What the platform refuses.'),
    mutation: mutationSchema.describe('What the platform adds to a pod.'),
    rules: z.record(z.string(), field.level).describe('Levels of rules, on this profile only.'),
  })
  .partial()
  .meta({ title: 'arch-lint profile', description: 'A cluster that charts are checked against.' });

/** A profile as a file states it, in canonical spelling. */
export type WrittenProfile = z.output<typeof profileSchema>;
export type WrittenPool = z.output<typeof pool>;
