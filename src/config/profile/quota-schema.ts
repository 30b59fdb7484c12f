// The ResourceQuotas and LimitRanges that a cluster has before any release is installed.
import * as z from 'zod';
import { InputError } from '../../support/errors.ts';
import { suggest } from '../../support/words.ts';
import { amounts, name, names, parseResourceName } from './fields.ts';
import { parseKey } from './spelling.ts';

const COMPUTE = ['cpu', 'memory', 'ephemeral-storage'];
const QUOTA_NAMES = [
  ...['', 'requests.', 'limits.'].flatMap((prefix) => COMPUTE.map((resource) => prefix + resource)),
  ...['requests.storage', 'pods', 'persistentvolumeclaims', 'configmaps', 'secrets', 'replicationcontrollers'],
  ...['resourcequotas', 'services', 'services.loadbalancers', 'services.nodeports'],
];

function parseQuotaName(given: string): string {
  if (QUOTA_NAMES.includes(given) || /\/|^(requests\.)?hugepages-/.test(given)) return parseKey(given);
  throw new InputError(`"${given}" is nothing that a quota limits. ${suggest(given, QUOTA_NAMES)}`);
}

const scope = z.enum([
  'Terminating',
  'NotTerminating',
  'BestEffort',
  'NotBestEffort',
  'PriorityClass',
  'CrossNamespacePodAffinity',
  'VolumeAttributesClass',
]);

const scopeRequirement = z.strictObject({
  scopeName: scope,
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
  values: names.optional(),
});

const identity = {
  name: name.optional().describe("Names it in findings. Default: the profile's name."),
  namespaces: names.optional().describe('Where it holds. Default: every namespace that is not excluded.'),
};

const resourceQuota = z.strictObject({
  ...identity,
  hard: amounts(parseQuotaName).describe('As in a ResourceQuota, such as limits.cpu: 8.'),
  scopes: z.array(scope).optional().describe('As in a ResourceQuota.'),
  scopeSelector: z
    .strictObject({ matchExpressions: z.array(scopeRequirement) })
    .optional()
    .describe('As in a ResourceQuota.'),
});

const bound = amounts((given) => (given === 'storage' ? given : parseResourceName(given))).optional();
const bounds = {
  default: bound.describe('The limit of a container that states none.'),
  defaultRequest: bound.describe('The request of a container that states none.'),
  min: bound.describe('The least that may be requested.'),
  max: bound.describe('The highest limit.'),
  maxLimitRequestRatio: bound.describe('The most that a limit may be, as a multiple of the request.'),
};

const limitRange = z.strictObject({
  ...identity,
  ...bounds,
  limits: z
    .array(z.strictObject({ type: z.enum(['Container', 'Pod', 'PersistentVolumeClaim']), ...bounds }))
    .optional()
    .describe('As in a LimitRange. Bounds that stand beside this field are for containers.'),
});

export const quotaFields = {
  resourceQuota: z.union([resourceQuota, z.array(resourceQuota)]).describe('A ResourceQuota, or a list of them.'),
  limitRange: z.union([limitRange, z.array(limitRange)]).describe('A LimitRange, or a list of them.'),
};
export type WrittenLimitRange = z.output<typeof limitRange>;
