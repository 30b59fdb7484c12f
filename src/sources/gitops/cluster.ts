// Follows a cluster's declarations from its entry points, through all that they deploy.
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { partition, uniq } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Failure } from '../../model/api.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { Parts, Release, Scenario } from '../../model/release.ts';
import { slipsOf } from '../../render/objects/slips.ts';
import { groupBy, once } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import type { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import { type Field, recordObject } from '../declared/field.ts';
import { orUnchecked } from '../declared/kind.ts';
import { declaredObjects, renderAlone } from '../declared/objects.ts';
import { checkShape } from '../declared/shape.ts';
import { chartMayDeclare, DECLARES_RELEASES } from '../search/declarations.ts';
import { ClusterObjects } from './cluster-objects.ts';
import { type Declaration, idOf, lineageOf } from './declaration.ts';
import { Hierarchy, isWrittenAs } from './hierarchy.ts';
import { releaseKindOf } from './kinds.ts';
import { type Producer, producerOf } from './producer.ts';
import type { GitOpsRepository } from './repository.ts';
import { sharedByDestination, type Sharing, sharingOf } from './shared.ts';

/** What finding the releases has learnt of one, so that nothing is rendered twice. */
interface Known extends Sharing {
  /** For each of its releases that is no chart. */
  objects: (RenderedObject[] | undefined)[];
  onlyDeclares: boolean;
}

const mayDeclare = (release: Release) =>
  release.kind !== 'chart' ||
  chartMayDeclare(release.chart) ||
  release.given.some(({ text }) => DECLARES_RELEASES.test(text()));

const isDeclaration = (rendered: RenderedObject) =>
  (!!releaseKindOf(rendered.reference) || rendered.reference.apiVersion.includes('fluxcd.io/')) && !slipsOf(rendered);

/** Opening it downloads nothing. */
const isLocal = ({ kind, field }: Declaration) => !!(kind.isFolder ?? kind.generate ?? kind.folders?.(field).length);

export class Cluster {
  readonly declarations: Declaration[] = [];
  /** All that its builds have read. */
  readonly loaded = new Set<string>();
  /** Tells it from the other clusters in reports. */
  readonly label: string;
  readonly #objects: ClusterObjects;
  readonly #hierarchy = new Hierarchy();
  readonly #known = new Map<Declaration, Known>();

  /** Each `scenario` of a chart that declares releases is a cluster of its own. */
  constructor(
    readonly name: string,
    readonly repository: GitOpsRepository,
    readonly scenario?: Scenario,
  ) {
    this.label = scenario && scenario.name !== 'default' ? `${name}, ${scenario.name}` : name;
    this.#objects = new ClusterObjects(name, repository);
  }

  get failures(): Failure[] {
    return this.#hierarchy.faults.map((fault) => ({ source: this.name, ...fault }));
  }

  /** The files at its entry that declare one release in two ways. No cluster can have both, so each is one of its own. */
  readonly #rivalFiles = once(() => {
    const tops = this.declarations.filter(({ parent }) => !parent);
    const rivals = [...groupBy(tops, idOf).values()].map((namesakes) =>
      uniq(namesakes.map(({ field }) => field.file())),
    );
    return new Set(rivals.filter((files) => files.length > 1).flat());
  });

  /** Tells apart those of its releases that are not to be added up. */
  labelFor(declaration: Declaration): string {
    const file = lineageOf(declaration).at(-1)?.field.file();
    return file && !this.scenario && this.#rivalFiles().has(file) ? file : this.label;
  }

  /** Whether the cluster of this release may have releases that are not known to be its own. */
  mayHaveMore(declaration: Declaration): boolean {
    const isElsewhere = ({ destination }: Declaration) => destination !== declaration.destination;
    return this.#rivalFiles().size > 0 || this.#unreadGenerators().some(isElsewhere);
  }

  readonly #unreadGenerators = once(() =>
    this.declarations.filter((own) => own.kind.generate && !this.onlyDeclares(own)),
  );

  async #open(declaration: Declaration, files: Files): Promise<Parts & { objects?: Field[] }> {
    const { kind, field: found, producer } = declaration;
    const field = (await this.#objects.current(found, files, producer)) ?? found;
    const scope = this.#objects.scopeOf(declaration, files);
    recordObject('its declaration', field, files);
    // Some are looked up only while it renders, which is too late for its digest.
    for (const name of kind.needs?.(field) ?? []) scope.find(name);
    return orUnchecked(async () => {
      const doubts = kind.shape ? checkShape(field, kind.shape) : [];
      if (kind.shape && !field.owner.reference.name)
        throw field.fault(`This ${kind.kind} has no name. Add metadata.name.`);
      const parts = (await kind.open?.(field, scope)) ?? { releases: [], ...(await kind.generate?.(field, scope)) };
      return { ...parts, unchecked: [...doubts, ...(parts.unchecked ?? [])] };
    }, field);
  }

  /** Whether it rendered, and makes nothing but further releases. */
  onlyDeclares(declaration: Declaration): boolean {
    return this.#known.get(declaration)?.onlyDeclares ?? false;
  }

  /** Its releases as these files have them. */
  async open(declaration: Declaration, files: Files): Promise<Parts> {
    const parts = await this.#open(declaration, files);
    const known = files.edits.size === 0 ? this.#known.get(declaration)?.objects : undefined;
    return { ...parts, releases: parts.releases.map((release, index) => ({ ...release, objects: known?.[index] })) };
  }

  /** What it makes that may declare more. A chart is rendered only if it speaks of releases. */
  async #objectsOf(declaration: Declaration, files: Files): Promise<Field[]> {
    const { releases, unchecked = [], objects: generated } = await this.#open(declaration, files);
    const rendering = releases.map(async (release) => ({
      ...release,
      objects: mayDeclare(release) ? await renderAlone(release, this.repository.settings) : undefined,
    }));
    const rendered = await Promise.all(rendering);
    const declares =
      rendered.length > 0 && rendered.every(({ objects }) => objects?.length && objects.every(isDeclaration));
    if (files.edits.size === 0)
      this.#known.set(declaration, {
        objects: rendered.map(({ kind, objects }) => (kind === 'chart' ? undefined : objects)),
        ...sharingOf({ releases: rendered, unchecked }),
        onlyDeclares: unchecked.length === 0 && (declares || generated !== undefined),
      });
    return generated ?? rendered.flatMap((release) => declaredObjects(release, release.objects ?? [], files));
  }

  /** Takes in a producer's objects, and gives the declarations among them that are new. */
  #admit(objects: Field[], producer: Producer, parent?: Declaration): Declaration[] {
    const { files, settings } = this.repository;
    for (const file of producer.inputs) this.loaded.add(file);
    return objects.flatMap((field) => {
      this.#objects.add(field, producer, parent?.destination);
      const kind = releaseKindOf(field.owner.reference);
      if (!kind) return [];
      const destination = kind.destination?.(field, settings.profiles) || (parent?.destination ?? '');
      const declaration: Declaration = { field, kind, producer, parent, destination, deploys: new Map() };
      return this.#hierarchy.admit(declaration, files.limits) ? declaration : [];
    });
  }

  #deploysItself({ kind, field, parent }: Declaration): boolean {
    const { root, cwd } = this.repository.files;
    const holds = (folder: string) => isInside(path.join(root, folder), path.resolve(cwd, field.file() ?? '/'));
    return !parent && (kind.folders?.(field).some(holds) ?? false);
  }

  /** Those to open next. What deploys its own folder may change the others there, and the rest wait for what they refer to. */
  #nextWave(waiting: Declaration[]): [wave: Declaration[], later: Declaration[]] {
    const isReady = ({ kind, field }: Declaration) =>
      (kind.needs?.(field) ?? []).every((name) => this.#objects.has(name));
    const tests = [(own: Declaration) => this.#deploysItself(own), isReady, isLocal];
    return partition(waiting, tests.find((test) => waiting.some(test)) ?? (() => true));
  }

  /** Follows these entry points. */
  async follow(entries: Producer[]): Promise<void> {
    const { files, isWanted } = this.repository;
    let waiting: Declaration[] = [];
    for (const entry of entries) waiting.push(...this.#admit(await entry.objectsIn(files), entry));
    while (waiting.length > 0) {
      const [wave, later] = this.#nextWave(waiting);
      this.declarations.push(...wave);
      // A chart from elsewhere may declare releases too, but is not downloaded for a part that the run leaves out.
      const opened = wave.filter((own) => isLocal(own) || isWanted(own));
      const found = await pLimit(2 * availableParallelism()).map(opened, async (declaration) => {
        const producer = producerOf((own) => this.#objectsOf(declaration, own), files, declaration.producer);
        // Checking it reports the fault.
        const objects = await orElse('what a release deploys', [], () => producer.objectsIn(files));
        return { declaration, producer, objects };
      });
      const fresh = found.flatMap(({ objects, producer, declaration }) => this.#admit(objects, producer, declaration));
      const isRebuilt = (own: Declaration) => !own.parent && fresh.some((other) => isWrittenAs(own, other));
      waiting = [...later.filter((own) => !isRebuilt(own)), ...fresh];
    }
  }

  readonly #shared = once(() => {
    const { files, settings } = this.repository;
    const sharing = async (own: Declaration) => this.#known.get(own) ?? sharingOf(await this.#open(own, files.apart()));
    return sharedByDestination(this.declarations, sharing, settings);
  });

  /** What the controller and the other releases create on the cluster that this one is installed on. */
  async neighboursOf(own: Declaration): Promise<RenderedObject[]> {
    const shared = (await this.#shared()).get(own.destination) ?? [];
    return shared.filter(({ declaration, isOwn }) => declaration !== own || !isOwn).map(({ object }) => object);
  }
}
