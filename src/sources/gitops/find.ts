// Finds a repository's releases: from each cluster's entry point, and then whatever no entry point leads to.
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Failure, Note } from '../../model/api.ts';
import type { Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { readObjects } from '../../render/objects/read.ts';
import { refuseUnknownKinds } from '../../render/objects/slips.ts';
import { distinct, groupBy, once } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import { listSome } from '../../support/words.ts';
import { readYamlFile } from '../../support/yaml/place.ts';
import { Checkout } from '../declared/checkout.ts';
import { Field } from '../declared/field.ts';
import { withHelmCharts } from '../declared/helm-charts.ts';
import type { ObjectName } from '../declared/kind.ts';
import { declaredObjects, renderAlone } from '../declared/objects.ts';
import { ownKustomization } from '../declared/overlay.ts';
import type { FoundSource } from '../kinds/kind.ts';
import { chartKind } from '../kinds/chart.ts';
import { scenariosOf } from '../kinds/scenarios.ts';
import { isHelmfile } from '../search/declarations.ts';
import { classifyManifest, looksLikeManifest } from '../search/manifests.ts';
import type { FoundPath } from '../search/walk.ts';
import { Cluster, type Declaration, destinationOf, type Producer, producerOf, type Repository } from './cluster.ts';
import { type Entry, entryPoints } from './entries.ts';
import { readHelmfile } from './helmfile.ts';
import { releaseKindOf } from './kinds.ts';

/** These carry or support declarations, so a file that holds nothing else needs no check of its own. */
const CARRIER = /^(?:ConfigMap|Secret|Namespace|AppProject|helmfile)$/;
const isCarried = ({ owner: { reference } }: Field) =>
  CARRIER.test(reference.kind) || reference.apiVersion.includes('fluxcd.io/') || !!releaseKindOf(reference);

export interface FoundReleases {
  sources: FoundSource[];
  failures: Failure[];
  notes: Note[];
  /** Whether a chart, kustomization or file is checked as part of a release, or is none of a cluster's. */
  accountsFor: (candidate: Entry) => boolean;
  /** The folders of their entry points. */
  clusters: string[];
}

function objectsInFile(file: string, files: Files): Field[] {
  if (isHelmfile(file)) return readHelmfile(file, files);
  const release: Release = { kind: 'manifest', scenario: '', namespace: 'default', file: readYamlFile(file, files) };
  const objects = readObjects(release.file.text, 'default', files.name(file), files.limits);
  return declaredObjects(release, refuseUnknownKinds(objects, files.name(file)), files);
}

async function objectsAt({ kind, path: where }: Entry, files: Files, settings: Settings): Promise<Field[]> {
  if (kind !== 'chart' && kind !== 'kustomization') return objectsInFile(where, files);
  const common = { scenario: 'default', namespace: 'default' };
  const overlay = () => ({
    kustomization: ownKustomization(where, files) ?? {},
    writers: () => [],
    location: () => undefined,
  });
  const chart = { kind: 'chart', name: '', path: where, root: files.root } as const;
  const opened =
    kind === 'chart'
      ? await chartKind.releases({ ...chart, scenarios: scenariosOf(chart, settings).slice(0, 1) }, files, settings)
      : await withHelmCharts({ kind, ...common, folder: where, files, overlay: overlay() }, settings);
  const releases = Array.isArray(opened) ? opened : opened.releases;
  const all = await Promise.all(
    releases.map(async (release) => declaredObjects(release, await renderAlone(release, settings), files)),
  );
  return all.flat();
}

/** `KIND/NAMESPACE/NAME`, with as much of its cluster and its file as tells it from its namesakes. */
function namesOf(all: { declaration: Declaration; cluster: Cluster }[]): string[] {
  const plain = ({ declaration }: (typeof all)[number]) => {
    const { kind, namespace, name } = declaration.field.owner.reference;
    return [kind, namespace, name].filter(Boolean).join('/');
  };
  const namesakes = groupBy(all, plain);
  return all.map((own) => {
    const others = namesakes.get(plain(own))?.filter((other) => other !== own) ?? [];
    const destination = destinationOf(own.declaration);
    const near = others.filter(({ cluster }) => cluster === own.cluster);
    const where = [
      others.some(({ cluster }) => cluster !== own.cluster) && own.cluster.name,
      near.length > 0 && destination,
      near.some(({ declaration }) => destinationOf(declaration) === destination) &&
        own.declaration.field.location()?.file,
    ];
    return where.some(Boolean) ? `${plain(own)} (${where.filter(Boolean).join(', ')})` : plain(own);
  });
}

/** The releases that are declared under `target`, or that those deploy. `found` is all that the repository holds. */
export async function findReleases(
  target: string,
  found: FoundPath[],
  files: Files,
  settings: Settings,
): Promise<FoundReleases> {
  const rawIn = memoize((file: string) => orNothing(() => objectsInFile(file, files)) ?? []);
  const plainFiles = found.flatMap(({ kind, path: file }) => (kind === 'file' || kind === 'part' ? file : []));
  const everyObject = once(() => {
    const manifests = plainFiles.filter((file) => looksLikeManifest(file, files));
    const objects = manifests.flatMap((file) => rawIn(file).map((field) => ({ file, field })));
    return groupBy(objects, ({ field: { owner } }) => `${owner.reference.kind}/${owner.reference.name}`);
  });
  const findAnywhere = ({ kind, namespace, name }: ObjectName, cluster: string) => {
    const namesakes = everyObject().get(`${kind}/${name}`) ?? [];
    const near = namesakes.filter(({ field }) => [namespace, ''].includes(field.text('metadata', 'namespace')));
    const inCluster = near.filter(({ file }) => isInside(path.resolve(files.cwd, cluster), file));
    const [only, rival] = distinct(inCluster.length > 0 ? inCluster : near, ({ field }) => field.value);
    if (!only || rival) return undefined;
    const objectsIn = (edited: Files) => Promise.resolve(objectsInFile(only.file, edited));
    return { field: only.field, producer: { inputs: new Set([only.file]), objectsIn } };
  };
  const repository: Repository = { files, settings, checkout: await Checkout.at(files.root), findAnywhere };

  const { outer, inner } = entryPoints(found, files, rawIn);

  const clusters = new Map<string, Cluster>();
  const failures: Failure[] = [];
  const carriers = new Set<string>();
  const entered = new Set<string>();
  const isLoaded = ({ kind, path: where }: Entry) =>
    [...clusters.values()].some(({ loaded }) =>
      loaded.has(kind === 'chart' ? path.join(where, 'Chart.yaml') : (kustomizationIn(where) ?? where)),
    );
  const deployed = () =>
    [...clusters.values()].flatMap(({ declarations }) => declarations.flatMap(({ deploys }) => [...deploys]));
  const enter = async (folder: string, own: Entry[]) => {
    const cluster = clusters.get(folder) ?? new Cluster(files.name(folder), repository);
    const producers = own.map((entry) => ({
      entry,
      producer: producerOf((edited) => objectsAt(entry, edited, settings), files),
    }));
    const usable: Producer[] = [];
    for (const { entry, producer } of producers) {
      try {
        const objects = await producer.objectsIn(files);
        if (entry.kind !== 'chart' && objects.length > 0 && objects.every(isCarried)) carriers.add(entry.path);
        usable.push(producer);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const isTemplate =
          entry.kind === 'chart' ||
          (entry.kind !== 'kustomization' && !isHelmfile(entry.path) && classifyManifest(entry.path, files) !== true);
        if (isTemplate || !isInside(target, entry.path)) continue;
        failures.push({ source: files.name(entry.path), message: error.message, location: error.location });
        carriers.add(entry.path);
      }
    }
    clusters.set(folder, cluster);
    await cluster.follow(usable);
    // An entry point is itself deployed only if a release says so.
    for (const { entry } of producers) entered.add(entry.path);
  };
  const isNew = (entry: Entry) => !isLoaded(entry) && !deployed().some((folder) => isInside(folder, entry.path));
  for (const [folder, own] of outer) if (own.some(isNew)) await enter(folder, own.filter(isNew));
  // Releases that deploy each other have no outer entry point.
  if (clusters.size === 0)
    for (const [folder, own] of inner) if (own.some(isNew)) await enter(folder, own.filter(isNew));

  const all = [...clusters.values()].flatMap((cluster) =>
    cluster.declarations.map((declaration) => ({ declaration, cluster })),
  );
  const isWanted = (declaration?: Declaration): boolean => {
    const file = declaration?.field.location()?.file;
    return (
      !!declaration &&
      ((file !== undefined && isInside(target, path.resolve(files.cwd, file))) || isWanted(declaration.parent))
    );
  };
  const names = namesOf(all);
  const sources = all.flatMap(({ declaration, cluster }, index): FoundSource[] => {
    if (!isWanted(declaration) || cluster.onlyDeclares(declaration)) return [];
    const declared = {
      open: (edited: Files) => cluster.open(declaration, edited),
      neighbours: () => cluster.neighboursOf(declaration),
      cluster: path.resolve(files.cwd, cluster.name),
    };
    return [{ kind: 'release', name: names[index], path: target, root: files.root, declared }];
  });
  const folders = deployed();
  const isInRelease = (where: string) => folders.some((folder) => isInside(folder, where));
  const idle = [...outer, ...inner]
    .flatMap(([, own]) => own)
    .filter((entry) => isInside(target, entry.path) && !entered.has(entry.path) && !isLoaded(entry))
    .map((entry) => files.name(entry.path));
  return {
    sources,
    failures: [...failures, ...[...clusters.values()].flatMap((cluster) => cluster.failures)],
    notes:
      idle.length > 0
        ? [{ message: `No entry point of a cluster leads to these, so they were not checked: ${listSome(idle, 5)}.` }]
        : [],
    clusters: [...clusters.values()].filter(({ declarations }) => declarations.length > 0).map(({ name }) => name),
    accountsFor: (candidate) =>
      carriers.has(candidate.path) ||
      idle.includes(files.name(candidate.path)) ||
      (entered.has(candidate.path)
        ? isInRelease(candidate.path) && candidate.kind !== 'chart'
        : isLoaded(candidate) || folders.includes(candidate.path)),
  };
}
