// Enters a repository's clusters, each at its entry points.
import path from 'node:path';
import type { Failure, Note } from '../../model/api.ts';
import type { Scenario } from '../../model/release.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { readObjects } from '../../render/objects/read.ts';
import { slipsOf } from '../../render/objects/slips.ts';
import { getOrSet, once } from '../../support/data.ts';
import { asInputError, type InputError, orNothing, UncheckedError } from '../../support/errors.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { isInside, isRemote } from '../../support/paths.ts';
import type { Field } from '../declared/field.ts';
import { type FoundSource, scenariosOf } from '../kinds/scenarios.ts';
import { isHelmfile } from '../search/helmfiles.ts';
import { classifyManifest } from '../search/manifests.ts';
import { Cluster } from './cluster.ts';
import type { EntryFolder } from './entries.ts';
import { type EntryPoint, objectsAt } from './entry-objects.ts';
import { releaseKindOf } from './kinds.ts';
import { type Producer, producerOf } from './producer.ts';
import type { GitOpsRepository } from './repository.ts';

/** These carry or support declarations, so a file that holds nothing else needs no check of its own. */
const CARRIER = /^(?:ConfigMap|Secret|Namespace|AppProject|helmfile)$/;
const isCarried = ({ owner: { reference } }: Field) =>
  CARRIER.test(reference.kind) || reference.apiVersion.includes('fluxcd.io/') || !!releaseKindOf(reference);

const fileOf = ({ kind, path: where }: EntryPoint) =>
  kind === 'chart' ? path.join(where, 'Chart.yaml') : (kustomizationIn(where) ?? where);

/** The clusters that have been entered so far, and what was met at their entry points. */
export class ClusterSearch {
  readonly clusters = new Map<string, Cluster>();
  readonly failures: Failure[] = [];
  readonly notes: Note[] = [];
  /** Entry points that need a check of their own, whatever else the run checks. */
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
    return this.declarations.flatMap(({ declaration }) => [...declaration.deploys.keys()]);
  }

  isLoaded(entry: EntryPoint): boolean {
    const file = fileOf(entry);
    return [...this.clusters.values()].some(({ loaded }) => loaded.has(file));
  }

  /** Whether a release deploys the folder that holds it, and leaves it out. One that the user names is checked anyway. */
  isIgnored(entry: EntryPoint): boolean {
    const holds = (folder: string) => isInside(folder, entry.path) && isInside(this.target, folder);
    return this.#ignoring().some(([folder, isIgnored]) => holds(folder) && isIgnored?.(fileOf(entry)));
  }

  readonly #ignoring = once(() =>
    this.declarations.flatMap(({ declaration }) => [...declaration.deploys]).filter(([, isIgnored]) => isIgnored),
  );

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
      const kind = entry.kind === 'kustomization' ? entry.kind : 'manifest';
      if (hasSlips && isInside(this.target, entry.path)) this.faulty.push({ kind, path: entry.path, root: files.root });
      if (objects.length > 0 && objects.every(isCarried)) this.carriers.add(entry.path);
      return [producer];
    } catch (error) {
      this.#report(asInputError(error), entry);
      return [];
    }
  }

  async #follow(folder: string, entries: EntryPoint[], scenario?: Scenario): Promise<void> {
    const key = `${folder}\0${scenario?.name ?? ''}`;
    const name = isRemote(folder) ? withoutCredentials(folder) : this.repository.files.name(folder);
    const cluster = getOrSet(this.clusters, key, () => new Cluster(name, this.repository, scenario));
    const producers: Producer[] = [];
    for (const entry of entries) producers.push(...(await this.#producerAt({ ...entry, scenario })));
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
