// kubectl get storageclasses,resourcequotas,limitranges,crds,apiservices
import { apisDefinedBy } from '../../model/api-table.ts';
import { labelsAt, mappingAt, textAt } from '../../model/fields.ts';
import { distinct, isEmpty, type Mapping, valueAt } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { profileSchema } from '../profile/schema.ts';
import type { Imported } from './pools.ts';

const ONE_NODE = ['ReadWriteOnce', 'ReadWriteOncePod'] as const;

/** A class does not say its modes, but these drivers give a file system to one node only. */
const ONE_NODE_DRIVER =
  /^(?:disk\.csi\.azure\.com|ebs\.csi\.(?:aws|eks\.amazonaws)\.com|rancher\.io\/local-path|kubernetes\.io\/(?:aws-ebs|azure-disk))$/;

export const isClusterObject = ({ kind }: Mapping) =>
  ['StorageClass', 'ResourceQuota', 'LimitRange', 'CustomResourceDefinition', 'APIService'].includes(String(kind));

const nameOf = (object: Mapping) => textAt(object, ['metadata', 'name']) ?? '';

const isDefault = (object: Mapping) =>
  Object.entries(labelsAt(object, ['metadata', 'annotations'])).some(
    ([key, value]) => key.endsWith('kubernetes.io/is-default-class') && value === 'true',
  );

/** With its CRDs, all of a cluster's APIs are known. But OpenShift serves many of its own through APIServices. */
function apisOf(objects: Mapping[]) {
  const defined = objects.flatMap(apisDefinedBy).filter((api) => api.split('/').length === 3);
  const aggregated = objects.flatMap((object) => {
    const isAggregated = object.kind === 'APIService' && mappingAt(object, ['spec', 'service']);
    return isAggregated ? `${textAt(object, ['spec', 'group'])}/${textAt(object, ['spec', 'version'])}` : [];
  });
  const lacksOpenShifts = aggregated.length === 0 && defined.some((api) => api.includes('.openshift.io/'));
  return {
    apiVersions: distinct([...defined, ...aggregated]).sort(),
    otherApis: defined.length > 0 && !lacksOpenShifts ? 'none' : undefined,
  };
}

export function importClusterObjects(objects: Mapping[]): Imported {
  const ofKind = (kind: string) => distinct(objects.filter((object) => object.kind === kind));
  const classes = ofKind('StorageClass');
  const inNamespaces = (kind: string) =>
    ofKind(kind)
      .filter((object) => !isEmpty(valueAt(object, ['spec', 'hard']) ?? valueAt(object, ['spec', 'limits'])))
      .map((object) => ({
        name: nameOf(object),
        namespaces: [textAt(object, ['metadata', 'namespace']) ?? 'default'],
        ...mappingAt(object, ['spec']),
      }));
  const fallback = classes.find(isDefault);
  const written = {
    ...apisOf(objects),
    storageClasses: classes.map((own) =>
      ONE_NODE_DRIVER.test(String(own.provisioner)) ? { name: nameOf(own), accessModes: ONE_NODE } : nameOf(own),
    ),
    defaultStorageClass: classes.length === 0 ? undefined : fallback ? nameOf(fallback) : false,
    admission: { resourceQuota: inNamespaces('ResourceQuota'), limitRange: inNamespaces('LimitRange') },
  };
  const { data, error } = profileSchema.safeParse(written);
  if (data) return { pools: [], fields: data };
  throw new InputError(
    `These objects have values that no cluster would, under: ${error.issues.map(({ path }) => path.join('.')).join(', ')}. Export them again.`,
  );
}
