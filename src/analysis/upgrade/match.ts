// Pairs the objects of two versions as the API server would, and finds those that are left over.
import { zip } from 'es-toolkit';
import { API_TABLE } from '../../model/api-table.ts';
import { annotationsOf, isKeptByHelm, labelsOf, qualifiedKindOf, textAt } from '../../model/fields.ts';
import type { RenderedObject } from '../../model/object.ts';
import { isInstalledByHelm, type Release } from '../../model/release.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import type { Comparison, Removed } from '../../model/upgrade.ts';

/** A namespace on one of these is dropped, so it tells no two of them apart. */
const CLUSTER_WIDE = new Set(
  Object.entries(API_TABLE.kinds).flatMap(([api, { namespaced }]) =>
    namespaced === false
      ? qualifiedKindOf({ apiVersion: api.replace(/\/\w+$/, ''), kind: api.replace(/.*\//, '') })
      : [],
  ),
);
const IN_CRDS_FOLDER = /^[^/]+(?:\/charts\/[^/]+)*\/crds\//;

export function addressOf({ reference }: RenderedObject): string {
  const kind = qualifiedKindOf(reference);
  return [kind, CLUSTER_WIDE.has(kind) ? '' : reference.namespace, reference.name].join('/');
}

/** Whether an upgrade updates it, and misses it once it is gone. Helm leaves crds/ alone after the install. */
function isTracked(rendered: RenderedObject, { controller }: Release): boolean {
  const annotations = annotationsOf(rendered.object);
  const isHook = annotations['helm.sh/hook'] || (rendered.synced && annotations['argocd.argoproj.io/hook']);
  if (isHook || !textAt(rendered.object, ['metadata', 'name'])) return false;
  return controller?.sync !== undefined || !IN_CRDS_FOLDER.test(rendered.template ?? '');
}

/** Of two with one address, the later is what the cluster ends up with. */
export function byAddress(objects: RenderedObject[], release: Release): Map<string, RenderedObject> {
  return new Map(objects.filter((own) => isTracked(own, release)).map((own) => [addressOf(own), own]));
}

function isKept({ object }: RenderedObject, { controller }: Release): boolean {
  if (isKeptByHelm(object)) return true;
  if (!controller?.sync) return false;
  const marks = { ...labelsOf(object), ...annotationsOf(object) };
  return (
    marks['kustomize.toolkit.fluxcd.io/prune']?.toLowerCase() === 'disabled' ||
    /\bPrune=(?:false|confirm)\b/.test(marks['argocd.argoproj.io/sync-options'] ?? '')
  );
}

/** The one new object of its kind from the same template, or else in the whole release. */
function successorOf(old: RenderedObject, gone: RenderedObject[], added: RenderedObject[]): RenderedObject | undefined {
  const isOfKind = ({ reference }: RenderedObject) => qualifiedKindOf(reference) === qualifiedKindOf(old.reference);
  const isAlike = (other: RenderedObject) => isOfKind(other) && other.template === old.template;
  const test = [isAlike, isOfKind].find((own) => gone.filter(own).length === 1 && added.filter(own).length === 1);
  return test && added.find(test);
}

function isReinstalled(then: Release, now: Release): boolean {
  const [old, own] = [then.controller?.install, now.controller?.install];
  if (!old || !own) return false;
  return old.target.join() !== own.target.join() || (!!old.chart && !!own.chart && old.chart !== own.chart);
}

/** A variable that takes the place of a name may well hold that very name. */
export function mayHaveMoved(then: Release, now: Release): boolean {
  const [old = [], own = []] = [then.controller?.install?.target, now.controller?.install?.target];
  const changed = zip(old, own).filter(([before, after]) => before !== after);
  return changed.length > 0 && changed.every((pair) => pair.some(holdsUnknown));
}

interface Side {
  release: Release;
  objects: RenderedObject[];
  /** Those of the source's other releases in that scenario, to and from which an object may move. */
  beside: RenderedObject[];
}

export function matchObjects(then: Side, now: Side, arrivals: string[]): Pick<Comparison, 'twins' | 'removed'> {
  const before = byAddress([...then.beside, ...then.objects], then.release);
  const after = byAddress([...now.beside, ...now.objects], now.release);
  const [own, old] = [byAddress(now.objects, now.release), byAddress(then.objects, then.release)];
  const reinstalled = isReinstalled(then.release, now.release);
  const isUninstalled = (rendered: RenderedObject) => reinstalled && !isKept(rendered, then.release);
  const twins = new Map<RenderedObject, RenderedObject>();
  const added: RenderedObject[] = [];
  for (const [address, rendered] of own) {
    const twin = before.get(address);
    if (twin && !isUninstalled(twin)) twins.set(rendered, twin);
    else added.push(rendered);
  }

  const prunes = now.release.controller?.sync?.prunes === true;
  const gone = [...old].flatMap(([address, rendered]) =>
    after.has(address) && !isUninstalled(rendered) ? [] : rendered,
  );
  const removed = gone.map((rendered): Removed => {
    const { kind, name } = rendered.reference;
    const hasMoved = arrivals.includes(`${kind}/${name}`);
    const kept = isKept(rendered, now.release);
    // Helm deletes what leaves its release, whoever else has taken it up.
    const deleted = !kept && (isInstalledByHelm(now.release) || (prunes && !hasMoved));
    // After an uninstall only a StatefulSet may find its data again, as its claims stay.
    const mayGoOn = !reinstalled || (kind === 'StatefulSet' && !after.has(addressOf(rendered)));
    const renamed = mayGoOn ? successorOf(rendered, gone, added) : undefined;
    return { rendered, renamed, deleted, reinstalled, stays: kept || hasMoved };
  });
  return { twins, removed };
}
