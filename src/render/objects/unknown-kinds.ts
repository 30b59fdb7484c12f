import { kindTable } from '../../analysis/workloads/kinds.ts';
import { qualifiedKindOf } from '../../model/fields.ts';
import type { RenderedObject } from '../../model/source.ts';
import { InputError } from '../../support/errors.ts';
import { nearest } from '../../support/words.ts';
import { lineInStream } from '../../support/yaml/documents.ts';
import { containersOf } from './read.ts';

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
  const known = kindTable([]);
  const slip = objects.find(
    (found) => !known.has(qualifiedKindOf(found.reference)) && !mayBeCustom(found) && containersOf(found.object),
  );
  if (!slip) return objects;
  const line = lineInStream(slip, [...slip.pathInDocument, 'kind']);
  throw new InputError(describeSlip(slip), { file: slip.template ?? file, line });
}
