// Finds a repository's releases: from each cluster's entry point, and then whatever no entry point leads to.
import path from 'node:path';
import type { Failure, Note } from '../../model/api.ts';
import type { DeclaredRelease, Scenario } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { readObjects } from '../../render/objects/read.ts';
import { slipsOf } from '../../render/objects/slips.ts';
import { digestOf } from '../../support/cache.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { InputError, orNothing, UncheckedError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { isInside, isRemote } from '../../support/paths.ts';
import { listSome } from '../../support/words.ts';
import type { Field } from '../declared/field.ts';
import { configuredProfiles, type FoundSource, scenariosOf } from '../kinds/scenarios.ts';
import { isHelmfile } from '../search/helmfiles.ts';
import { classifyManifest } from '../search/manifests.ts';
import type { FoundPath } from '../search/walk.ts';
import { Cluster, type GitOpsRepository } from './cluster.ts';
import { clusterOfDeclaration, type Declaration, lineageOf, profilesOfDeclaration } from './declaration.ts';
import { entryPoints, folderOf, type EntryFolder } from './entries.ts';
import { type EntryPoint, objectsAt } from './entry-objects.ts';
import { joinFolders } from './folders.ts';
import { releaseKindOf } from './kinds.ts';
import { declarersOf, namesOf } from './names.ts';
import { type Producer, producerOf } from './producer.ts';
import { openRepository } from './repository.ts';

/** These carry or support declarations, so a file that holds nothing else needs no check of its own. */
const CARRIER = /^(?:ConfigMap|Secret|Namespace|AppProject|helmfile)$/;
const isCarried = ({ owner: { reference } }: Field) =>
  CARRIER.test(reference.kind) || reference.apiVersion.includes('fluxcd.io/') || !!releaseKindOf(reference);

export interface FoundReleases {
  sources: FoundSource[];
  failures: Failure[];
  notes: Note[];
  /** Whether a chart, kustomization or file is checked as part of a release, or is none of a cluster's. */
  accountsFor: (candidate: EntryPoint) => boolean;
}

/** The clusters that have been entered so far, and what was met at their entry points. */
class Search {
  readonly clusters = new Map<string, Cluster>();
  readonly failures: Failure[] = [];
  readonly notes: Note[] = [];
  /** EntryPoint points that need a check of their own, whatever else the run checks. */
  readonly faulty: FoundSource[] = [];
  readonly carriers = new Set<string>();
  readonly entered = new Set<string>();

  constructor(
    readonly target: string,
    readonly repository: GitOpsRepository,
  ) {}

  get declarations() {
    return [...this.clusters.values()].flatMap((cluster) =>
      cluster.declarations.map((declaration) => ({ declaration, cluster })),
    );
  }

  get deployed(): string[] {
    return this.declarations.flatMap(({ declaration }) => [...declaration.deploys]);
  }

  isLoaded({ kind, path: where }: EntryPoint): boolean {
    const file = kind === 'chart' ? path.join(where, 'Chart.yaml') : (kustomizationIn(where) ?? where);
    return [...this.clusters.values()].some(({ loaded }) => loaded.has(file));
  }

  /** A chart's fault is reported when it is checked. A file that another tool is to fill in is no fault. */
  #report(error: InputError, { kind, path: where }: EntryPoint): void {
    const { files } = this.repository;
    if (kind === 'chart' || !isInside(this.target, where)) return;
    if (error instanceof UncheckedError) return void this.faulty.push({ kind, path: where, root: files.root });
    const verdict = kind === 'kustomization' || isHelmfile(where, files) || classifyManifest(where, files);
    if (verdict === false && !orNothing(() => readObjects(files.text(where), '', '', files.limits))) return;
    if (typeof verdict === 'object') this.notes.push(verdict);
    else this.failures.push({ source: files.name(where), message: error.message, location: error.location });
    this.carriers.add(where);
  }

  async #producerAt(entry: EntryPoint): Promise<Producer[]> {
    const { files, settings } = this.repository;
    const producer = producerOf((edited) => objectsAt(entry, edited, settings), files);
    try {
      const objects = await producer.objectsIn(files);
      if (entry.kind === 'chart') return [producer];
      const hasSlips = objects.some(({ owner }) => owner.rendered && slipsOf(owner.rendered));
      if (hasSlips && isInside(this.target, entry.path))
        this.faulty.push({
          kind: entry.kind === 'kustomization' ? entry.kind : 'manifest',
          path: entry.path,
          root: files.root,
        });
      if (objects.length > 0 && objects.every(isCarried)) this.carriers.add(entry.path);
      return [producer];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#report(error, entry);
      return [];
    }
  }

  async #follow(folder: string, entries: EntryPoint[], scenario?: Scenario): Promise<void> {
    const key = `${folder}\0${scenario?.name ?? ''}`;
    const name = isRemote(folder) ? withoutCredentials(folder) : this.repository.files.name(folder);
    const cluster = this.clusters.get(key) ?? new Cluster(name, this.repository, scenario);
    const producers: Producer[] = [];
    for (const entry of entries) producers.push(...(await this.#producerAt({ ...entry, scenario })));
    this.clusters.set(key, cluster);
    await cluster.follow(producers);
    // An entry point is itself deployed only if a release says so.
    for (const entry of entries) this.entered.add(entry.path);
  }

  async enter(folder: string, entries: EntryPoint[]): Promise<void> {
    const { files, settings } = this.repository;
    const plain = entries.filter(({ kind }) => kind !== 'chart');
    if (plain.length > 0) await this.#follow(folder, plain);
    for (const chart of entries.filter(({ kind }) => kind === 'chart')) {
      if (plain.length > 0 && this.deployed.includes(chart.path)) continue;
      const scenarios = orNothing(() => scenariosOf({ ...chart, root: files.root }, settings)) ?? [];
      for (const scenario of scenarios) await this.#follow(folder, [chart], scenario);
    }
  }

  /** Enters those that nothing so far loads or deploys. */
  async enterNew(starts: EntryFolder[]): Promise<void> {
    for (const [folder, entries] of starts) {
      const { deployed } = this;
      const isNew = (entry: EntryPoint) =>
        !this.isLoaded(entry) && !deployed.some((own) => entry.path.startsWith(own) && isInside(own, entry.path));
      await this.enter(folder, entries.filter(isNew));
    }
  }
}

/** Whether it, or one that deploys it, is declared in this file or folder. */
const isDeclaredIn = (target: string, declaration: Declaration, files: Files) =>
  lineageOf(declaration).some(({ field }) => {
    const file = field.file();
    return file !== undefined && isInside(target, path.resolve(files.cwd, file));
  });

/** Each declaration with its profiles and its cluster, and what is to be said of clusters that may be one. */
function placed(search: Search) {
  const { target, repository } = search;
  const { files, settings, isWanted } = repository;
  const all = search.declarations.map(({ declaration, cluster }) => {
    const folder = isRemote(cluster.name) ? target : path.resolve(files.cwd, cluster.name);
    const places = isWanted(declaration) ? [target, folder] : [folder];
    const configured = cluster.scenario ? cluster.scenario.profiles : configuredProfiles(places, settings);
    const profiles = profilesOfDeclaration(declaration, configured, settings.profiles);
    const lineage = lineageOf(declaration).map(({ field }) => [
      field.owner.reference,
      field.at('spec').value ?? field.value,
    ]);
    const id = digestOf([folder, profiles, cluster.scenario ? lineage : lineage[0], declaration.destination]);
    const installedOn = clusterOfDeclaration(declaration, cluster, settings.profiles);
    return { declaration, cluster, folder, profiles, id, installedOn };
  });
  const { joined, doubts } = joinFolders(all, settings.profiles);
  const isInRun = (own: Declaration) => isWanted(own) || settings.paths.some((one) => isDeclaredIn(one, own, files));
  // Of a run's several paths, only one speaks of each.
  const ownDoubts = doubts.filter(({ about }) => about.filter(isInRun).slice(0, 1).some(isWanted));
  return {
    all: all.map((own) => ({
      ...own,
      installedOn: joined.get(own.installedOn) ?? own.installedOn,
      isInRun: isInRun(own.declaration),
    })),
    notes: ownDoubts.map(({ message }) => ({ message })),
  };
}

function sourcesOf(all: ReturnType<typeof placed>['all'], { target, repository }: Search): FoundSource[] {
  // Two scenarios of a chart mostly declare the same releases.
  const kept = distinct(all, ({ id }) => id);
  const names = namesOf(kept);
  const alike = groupBy(all, ({ id }) => id);
  const leftOut = all.filter(({ declaration, cluster, isInRun }) => !isInRun && !cluster.onlyDeclares(declaration));
  const openEnded = all.filter(({ declaration, cluster }) => cluster.mayHaveMore(declaration));
  const partial = new Set([...leftOut, ...openEnded].map(({ installedOn }) => installedOn));
  return kept.flatMap(({ declaration, cluster, folder, profiles, id }): FoundSource[] => {
    if (!repository.isWanted(declaration) || cluster.onlyDeclares(declaration)) return [];
    const elsewhere = () =>
      declaration.field
        .at('spec', 'destination')
        .unchecked(
          `its destination ${withoutCredentials(declaration.destination)} is none of the run's profiles`,
          'Add a profile that names it under `argo`.',
        );
    const declared: DeclaredRelease = {
      id,
      cluster: folder,
      memberOf: distinct(alike.get(id)?.map(({ installedOn: name }) => ({ name, isPartial: partial.has(name) })) ?? []),
      declarers: declarersOf(declaration),
      profiles: profiles?.length === 0 ? undefined : profiles,
      open: (edited) =>
        profiles?.length === 0
          ? Promise.resolve({ releases: [], unchecked: [elsewhere()] })
          : cluster.open(declaration, edited),
      neighbours: () => cluster.neighboursOf(declaration),
    };
    return [{ kind: 'release', name: names.get(declaration), path: target, root: repository.files.root, declared }];
  });
}

/**
 * The releases that are declared under `target`, or that those deploy. `found` is all that the repository holds, and
 * `declaring` those of it at which to start.
 */
export async function findReleases(
  target: string,
  { found, declaring }: { found: FoundPath[]; declaring: FoundPath[] },
  files: Files,
  settings: Settings,
): Promise<FoundReleases> {
  const { rawIn, ...repository } = await openRepository(found, files, settings);
  const isChart = declaring.length === 1 && declaring[0]?.kind === 'chart' && declaring[0].path === target;
  const isWanted = (declaration: Declaration) => isChart || isDeclaredIn(target, declaration, files);
  const search = new Search(target, { ...repository, isWanted });
  const { outer, inner, holds } = entryPoints(found, declaring, files, rawIn);
  await search.enterNew(outer);
  // Releases that deploy each other have no outer entry point.
  if (search.declarations.length === 0)
    await search.enterNew(inner.filter(([, own]) => !own.some(({ path: where }) => search.entered.has(where))));

  // What the user names is checked though nothing loads it: through its kustomization if that can be, else as it is.
  const entries = [...outer, ...inner].flatMap(([, own]) => own);
  const named = declaring.filter((own) => isInside(target, own.path));
  const holdingNamed = entries.filter((entry) => named.some((own) => holds(entry, own.path)));
  for (const strays of [holdingNamed, named]) {
    if (search.failures.length > 0 || search.declarations.some(({ declaration }) => isWanted(declaration))) break;
    for (const entry of strays.filter(
      (own) => !search.entered.has(own.path) && (own.path === target || !search.isLoaded(own)),
    ))
      await search.enter(folderOf(entry, files), [{ ...entry, isStray: true }]);
  }

  const { carriers, entered, deployed } = search;
  const declares = ({ kind, path: where }: EntryPoint) =>
    kind === 'chart' || kind === 'kustomization' || rawIn(where).some(({ owner }) => releaseKindOf(owner.reference));
  const idle = entries
    .filter(
      (entry) => isInside(target, entry.path) && !entered.has(entry.path) && !search.isLoaded(entry) && declares(entry),
    )
    .map((entry) => entry.path);
  const unloaded = `No entry point of a cluster leads to these, so they were not checked: ${listSome(
    idle.map((file) => files.name(file)),
    20,
  )}. Name one to check it.`;
  const { all, notes } = placed(search);
  return {
    sources: [...search.faulty, ...sourcesOf(all, search)],
    failures: distinct([...search.failures, ...[...search.clusters.values()].flatMap(({ failures }) => failures)]),
    notes: [...search.notes, ...notes, ...(idle.length > 0 ? [{ message: unloaded }] : [])],
    accountsFor: (candidate) =>
      carriers.has(candidate.path) ||
      idle.includes(candidate.path) ||
      (entered.has(candidate.path)
        ? candidate.kind !== 'chart' && deployed.some((folder) => isInside(folder, candidate.path))
        : search.isLoaded(candidate) || deployed.includes(candidate.path)),
  };
}
