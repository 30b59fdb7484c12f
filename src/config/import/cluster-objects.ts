// kubectl get storageclasses,resourcequotas,limitranges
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
  ['StorageClass', 'ResourceQuota', 'LimitRange'].includes(String(kind));

const nameOf = (object: Mapping) => textAt(object, ['metadata', 'name']) ?? '';

const isDefault = (object: Mapping) =>
  Object.entries(labelsAt(object, ['metadata', 'annotations'])).some(
    ([key, value]) => key.endsWith('kubernetes.io/is-default-class') && value === 'true',
  );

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
