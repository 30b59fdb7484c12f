import { qualifiedKindOf } from '../../model/fields.ts';
import { coreContainersOf, placeOfObject, type RenderedObject } from '../../model/object.ts';
import { InputError } from '../../support/errors.ts';
import { nearest } from '../../support/words.ts';

const API_VERSIONS = {
  Pod: 'v1',
  ReplicationController: 'v1',
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  DaemonSet: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Job: 'batch/v1',
  CronJob: 'batch/v1',
};

function isBuiltIn({ reference }: RenderedObject): boolean {
  const name = qualifiedKindOf(reference);
  const isCurrent = Object.entries(API_VERSIONS).some(
    ([kind, apiVersion]) => qualifiedKindOf({ apiVersion, kind }) === name,
  );
  return isCurrent || /^(?:Deployment|ReplicaSet|DaemonSet)\.extensions$/.test(name);
}

/** A custom resource has a dot in its group. OpenShift's DeploymentConfig is older than that rule. */
function mayBeCustom({ reference: { apiVersion, kind } }: RenderedObject): boolean {
  return (kind !== '' && apiVersion.includes('.')) || kind === 'DeploymentConfig';
}

function describeSlip({ reference: { apiVersion, kind } }: RenderedObject): string {
  if (kind === '') return 'This object has containers but no kind. Add it, as in "kind: Deployment".';
  const guess = nearest(kind, Object.keys(API_VERSIONS)) as keyof typeof API_VERSIONS | undefined;
  const remedy = guess ? `Write "apiVersion: ${API_VERSIONS[guess]}" and "kind: ${guess}".` : 'Correct one of the two.';
  return `Kubernetes has no kind ${kind} ${apiVersion ? `in ${apiVersion}` : 'without an apiVersion'}. ${remedy}`;
}

/** Containers under a kind that no cluster has would otherwise pass unchecked. `file` names a manifest in errors. */
export function refuseUnknownKinds(objects: RenderedObject[], file = ''): RenderedObject[] {
  const slip = objects.find((found) => !isBuiltIn(found) && !mayBeCustom(found) && coreContainersOf(found.object));
  if (!slip) return objects;
  const line = placeOfObject(slip).at('kind').line();
  throw new InputError(describeSlip(slip), { file: slip.template ?? file, line });
}
