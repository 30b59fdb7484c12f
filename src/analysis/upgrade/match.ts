// Pairs the objects of two versions as the API server would, and finds those that are left over.
import { zip } from 'es-toolkit';
import { API_TABLE } from '../../model/api-table.ts';
import { annotationsOf, isKeptByHelm, qualifiedKindOf, textAt } from '../../model/fields.ts';
import type { RenderedObject } from '../../model/object.ts';
import { type Deletion, isInstalledByHelm, type Release } from '../../model/release.ts';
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

function isKept({ object }: RenderedObject, { controller }: Release, deletion: Deletion): boolean {
  return controller?.spares?.(object, deletion) ?? isKeptByHelm(object);
}

/** Those of its objects that go when the release itself is deleted. */
export function deletedWith(release: Release, objects: RenderedObject[]): RenderedObject[] {
  if (!isInstalledByHelm(release) && !release.controller?.sync?.prunes) return [];
  return objects.filter((own) => isTracked(own, release) && !isKept(own, release, 'uninstall'));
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
  return old.target.join() !== own.target.join() || (old.chart !== own.chart && !own.upgradesFromAnyChart);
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
  const isUninstalled = (rendered: RenderedObject) => reinstalled && !isKept(rendered, then.release, 'uninstall');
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
    const kept = isKept(rendered, now.release, 'prune');
    // Helm deletes what leaves its release, whoever else has taken it up.
    const deleted = !kept && (isInstalledByHelm(now.release) || (prunes && !hasMoved));
    // After an uninstall only a StatefulSet may find its data again, as its claims stay.
    const mayGoOn = !reinstalled || (kind === 'StatefulSet' && !after.has(addressOf(rendered)));
    const renamed = mayGoOn ? successorOf(rendered, gone, added) : undefined;
    // Helm's mark stops no pruning, but where nothing prunes, it shows that the object is meant to stay.
    const stays = kept || hasMoved || (!deleted && isKeptByHelm(rendered.object));
    return { rendered, renamed, deleted, reinstalled, stays };
  });
  return { twins, removed };
}
