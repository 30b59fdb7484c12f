// What the rules are told of a render's previous version.
import { escapeRegExp, mapValues, pick } from 'es-toolkit';
import type { Detected, RenderedRelease } from '../../model/analysis.ts';
import { findTemplate } from '../../model/chart.ts';
import { annotationsOf, labelsAt, listAt, mappingAt, qualifiedKindOf } from '../../model/fields.ts';
import { type RenderedObject, wholeObject, withoutMetadata } from '../../model/object.ts';
import type { RemovedObject } from '../../model/policy-input.ts';
import type { Release } from '../../model/release.ts';
import type { UpgradeIndex } from '../../model/release-data.ts';
import type { RuleResult } from '../../model/rule.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import type { Comparison, Removed, Update } from '../../model/upgrade.ts';
import type { Resource } from '../../model/workload.ts';
import { sha256 } from '../../support/cache.ts';
import { asMapping, type KeyPath, type Mapping } from '../../support/data.ts';
import { leavesOf } from '../../support/keys.ts';
import { containersOf } from '../workloads/containers.ts';
import { flags, NEEDED_KINDS, tableKeyOf } from '../workloads/tables.ts';

const BUILT_IN_GROUP = /^(?:v1$|(?:apps|batch|[\w.]+\.k8s\.io)\/)/;
const HOLDS_DATA = new Set(['PersistentVolumeClaim', 'CustomResourceDefinition', 'Namespace', 'StatefulSet']);
const ROLLS_OUT = new Set(['Deployment', 'DaemonSet', 'ReplicaSet', 'StatefulSet']);

const isBuiltIn = ({ reference }: RenderedObject) => BUILT_IN_GROUP.test(reference.apiVersion);

/** The rules only ask whether data differ, so they never see any. */
function withDigests(whole: Mapping): Mapping {
  const digest = (bytes: string | Buffer) => (holdsUnknown(String(bytes)) ? String(bytes) : sha256(bytes));
  const plain = (field: string) => mapValues(labelsAt(whole, [field]), digest);
  const decoded = (field: string) =>
    mapValues(labelsAt(whole, [field]), (text) => digest(holdsUnknown(text) ? text : Buffer.from(text, 'base64')));
  const data = whole.kind === 'Secret' ? { ...decoded('data'), ...plain('stringData') } : plain('data');
  return { ...pick(whole, ['kind', 'type', 'immutable']), data, binaryData: decoded('binaryData') };
}

function withoutSchemas(whole: Mapping): Mapping {
  const versions = listAt(whole, ['spec', 'versions']).map((one) => pick(asMapping(one), ['name', 'storage']));
  return { kind: whole.kind, spec: { ...pick(mappingAt(whole, ['spec']) ?? {}, ['scope', 'names']), versions } };
}

/** The pod of a long-running workload may change in any way, and is most of its bulk. */
function withoutPod(whole: Mapping): Mapping {
  const spec = mappingAt(whole, ['spec']);
  return { ...whole, spec: { ...spec, template: pick(mappingAt(spec, ['template']) ?? {}, ['metadata']) } };
}

/** As much of an object as decides whether an update is taken. */
export function comparable(rendered: RenderedObject): Mapping {
  const { kind } = rendered.reference;
  if (ROLLS_OUT.has(kind)) return withoutPod(rendered.object);
  if (kind === 'CustomResourceDefinition') return withoutSchemas(wholeObject(rendered));
  return kind === 'Secret' || kind === 'ConfigMap' ? withDigests(wholeObject(rendered)) : wholeObject(rendered);
}

/** Spares most objects a comparison, and a large one its parsing: a new version changes every object's labels. */
function differsInBody(before: RenderedObject, after: RenderedObject): boolean {
  // One of a claim's annotations names its class.
  if (after.reference.kind === 'PersistentVolumeClaim') return true;
  if (after.reference.kind === 'ConfigMap' && !before.text.includes('immutable')) return false;
  // A controller's patch changes the object, and leaves its text.
  const bodyOf = ({ object, whole, text, patchedAt }: RenderedObject) =>
    whole && !patchedAt ? withoutMetadata(text) : { ...(whole?.() ?? object), metadata: 0 };
  return JSON.stringify(bodyOf(before)) !== JSON.stringify(bodyOf(after));
}

/** A list or mapping that is built from an unknown value may have any shape. */
function unknownIn(object: Mapping): KeyPath[] {
  return leavesOf(object).flatMap(({ path, value }) => (holdsUnknown(value) ? [path] : []));
}

/** Nothing for an object that is new, unchanged or of a custom kind. */
function updateOf(rendered: RenderedObject, previous: Comparison | undefined): Update | undefined {
  const twin = previous?.twins.get(rendered);
  if (!previous || !twin || !isBuiltIn(rendered) || !differsInBody(twin, rendered)) return undefined;
  const [from, to] = [comparable(twin), comparable(rendered)];
  const { unknown = [], lookedUp = [] } = previous.unknowns.get(rendered) ?? {};
  return { from, to, lookedUp, unknown: [...unknown, ...(rendered.unknown ?? []), ...[from, to].flatMap(unknownIn)] };
}

/** Those whose removal may lose data, in the order of `input.removed`. */
function removedWithData(removed: Removed[] = []): Removed[] {
  return removed.filter(({ rendered }) => isBuiltIn(rendered) && HOLDS_DATA.has(rendered.reference.kind));
}

/** What our own rules are told beside an object. */
export function historyInput(rendered: RenderedObject, { previous, versioned }: RenderedRelease) {
  return { update: updateOf(rendered, previous), versioned: versioned?.get(rendered) };
}

/** What a custom policy is told beside it. */
export function previousInput(rendered: RenderedObject, { previous }: RenderedRelease) {
  const twin = previous?.twins.get(rendered);
  return { previous: twin && wholeObject(twin) };
}

/** What both are told beside the release. */
export function releaseHistoryInput({ previous }: RenderedRelease) {
  const previousObjects = previous?.objects.map(({ reference }) => reference);
  const removed = removedWithData(previous?.removed).map(
    ({ rendered, renamed, deleted, reinstalled }): RemovedObject => ({
      object: rendered.object,
      renamed: renamed?.object,
      moved: reinstalled && renamed && renamed.reference.namespace !== rendered.reference.namespace,
      deleted,
      reinstalled,
    }),
  );
  return { previousObjects, removed: previous && removed };
}

/** The file that would have to make it again. */
function lastHomeOf({ template }: RenderedObject, release: Release): Detected['subject'] {
  if (release.controller) return release.controller.location() ?? {};
  if (release.kind !== 'chart') return { file: release.kind === 'manifest' ? release.file.path : undefined };
  const { file } = findTemplate(release.chart, template);
  return { file: file?.path ?? release.chart.charts[0].files.get('Chart.yaml')?.path };
}

/** What a result in `input.removed` is about: the object that takes its place, or else the one that is gone. */
export function aboutRemoved(
  { removed }: RuleResult,
  { previous, release, resources }: RenderedRelease,
): Partial<Detected> {
  const gone = removed === undefined ? undefined : removedWithData(previous?.removed)[removed];
  if (!gone) return {};
  const successor = resources.find(({ rendered }) => rendered === gone.renamed);
  if (successor) return { resource: successor };
  return { resource: { rendered: gone.rendered, workloads: [] }, subject: lastHomeOf(gone.rendered, release) };
}

/** Whether it may have an object of that name made: as a SealedSecret, a Certificate or a Job that writes one does. */
function mayMake({ rendered, workloads }: Resource, { reference: { kind, name } }: RenderedObject): boolean {
  if (rendered.reference.kind === kind) return rendered.reference.name === name;
  if (kind !== 'Secret' && kind !== 'ConfigMap') return false;
  const spells = (value: unknown) =>
    new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`).test(JSON.stringify(value));
  if (workloads.length > 0) {
    const orders = workloads.flatMap((workload) =>
      containersOf(workload)
        .flatMap(({ fields }) => leavesOf(pick(asMapping(fields), ['command', 'args', 'env'])))
        .filter(({ path }) => !path.includes('valueFrom'))
        .filter(({ value }) => workload.controller === 'job' || /secret/i.test(`${value}`)),
    );
    return spells(orders.map(({ value }) => value));
  }
  if (rendered.reference.kind === 'Service') return spells(annotationsOf(rendered.object));
  const makesSecrets = !isBuiltIn(rendered) && !/Monitor|Rule|Route/.test(rendered.reference.kind);
  return makesSecrets && spells([rendered.reference.name, rendered.object.spec]);
}

export function upgradeIndexOf({ previous, release, resources }: RenderedRelease): UpgradeIndex {
  const lacking = (previous?.removed ?? []).flatMap(({ rendered, stays }) => {
    const isNeeded = !stays && NEEDED_KINDS.has(qualifiedKindOf(rendered.reference));
    return isNeeded && !resources.some((resource) => mayMake(resource, rendered)) ? tableKeyOf(rendered) : [];
  });
  return {
    previous: previous && { from: previous.from, announced: previous.announced },
    noLongerMade: flags(lacking),
    sync: release.controller?.sync,
  };
}
