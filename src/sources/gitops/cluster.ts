// Follows a cluster's declarations from its entry points, through all that they deploy.
import { availableParallelism } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { partition } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Failure } from '../../model/api.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { ChartRelease, Parts, Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { templatesOf } from '../../render/helm/template.ts';
import { groupBy, once } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { Files } from '../../support/files.ts';
import { Checkout } from '../declared/checkout.ts';
import { Field, recordObject } from '../declared/field.ts';
import { assertFewEnough, type ObjectName, orUnchecked, type ReleaseKind, type Scope } from '../declared/kind.ts';
import { declaredObjects, renderAlone } from '../declared/objects.ts';
import { DECLARES_RELEASES } from '../search/declarations.ts';
import { labelOf } from './flux/references.ts';
import { releaseKindOf } from './kinds.ts';

const DEEPEST = 20;

/** What one release makes for all the others. */
const SHARED_KIND =
  /^(?:Namespace|(?:Priority|Runtime|Storage)Class|CSIDriver|PersistentVolume|ResourceQuota|LimitRange)$/;
const RENDERS_SHARED_KIND = new RegExp(`^kind: *["']?${SHARED_KIND.source.slice(1, -1)}\\b`, 'm');

/** What gives objects: a file or folder at which the search starts, or a release. */
export interface Producer {
  /** The paths that its objects depend on. */
  inputs: Set<string>;
  /** Its objects as these files have them. */
  objectsIn: (files: Files) => Promise<Field[]>;
}

/** A release, with what declares it. */
export interface Declaration {
  field: Field;
  kind: ReleaseKind;
  producer: Producer;
  parent?: Declaration;
  /** The charts and folders of the checkout that it deploys. */
  deploys: Set<string>;
}

export interface Repository {
  files: Files;
  settings: Settings;
  checkout: Checkout;
  /** An object that no entry point leads to, but that one file declares: in the repository, or in the cluster's folder. */
  findAnywhere: (name: ObjectName, cluster: string) => { field: Field; producer: Producer } | undefined;
}

const templatesMatch = ({ chart }: ChartRelease, pattern: RegExp) =>
  chart.charts.flatMap(templatesOf).some(([, { text }]) => pattern.test(text()));

const lineageOf = (declaration?: Declaration): Declaration[] =>
  declaration ? [declaration, ...lineageOf(declaration.parent)] : [];

/** The cluster that it installs on, as a hub names it. What a release deploys lives on that release's cluster. */
export function destinationOf(declaration?: Pick<Declaration, 'field' | 'kind' | 'parent'>): string {
  return declaration ? declaration.kind.destination?.(declaration.field) || destinationOf(declaration.parent) : '';
}

const idOf = (declaration: Pick<Declaration, 'field' | 'kind' | 'parent'>) =>
  `${labelOf(declaration.field.owner.reference)} ${destinationOf(declaration)}`;

/** One declaration is often met twice: in its file, and in a build that loads the file. */
const isSame = (a: Field, b: Field) =>
  isDeepStrictEqual(a.at('spec').value ?? a.value, b.at('spec').value ?? b.value) ||
  a.location()?.file === b.location()?.file;

/** A producer that is run again only for files in which one of its inputs is edited. */
export function producerOf(produce: (files: Files) => Promise<Field[]>, start: Files, above?: Producer): Producer {
  const own = start.apart();
  const first = once(() => produce(own));
  const edited = new WeakMap<Files, Promise<Field[]>>();
  for (const file of above?.inputs ?? []) own.consulted.add(file);
  const objectsIn = (files: Files) => {
    if (![...files.edits.keys()].some((file) => own.consulted.has(file))) return first();
    if (!edited.has(files)) edited.set(files, produce(files));
    return edited.get(files) ?? first();
  };
  return { inputs: own.consulted, objectsIn };
}

export class Cluster {
  readonly declarations: Declaration[] = [];
  readonly failures: Failure[] = [];
  /** All that its builds have read. */
  readonly loaded = new Set<string>();
  readonly #objects = new Map<string, Field>();
  readonly #producers = new Map<Field, Producer>();
  readonly #seen = new Map<string, Field[]>();
  #admitted = 0;
  /** What was rendered to find the releases, which the check need not render again. */
  readonly #parts = new Map<Declaration, Parts>();

  constructor(
    readonly name: string,
    readonly repository: Repository,
  ) {}

  #find(name: ObjectName, destination: string): Field | undefined {
    const own = this.#objects.get(`${labelOf(name)} ${destination}`) ?? this.#objects.get(labelOf(name));
    const loose = own ? undefined : this.repository.findAnywhere(name, this.name);
    if (loose) this.#producers.set(loose.field, loose.producer);
    return own ?? loose?.field;
  }

  async #current(field: Field, files: Files, producer = this.#producers.get(field)): Promise<Field | undefined> {
    for (const file of producer?.inputs ?? []) files.consulted.add(file);
    if (!producer || files.edits.size === 0) return field;
    // A generated name ends in a hash of the content.
    const bare = ({ owner }: Field) => labelOf(owner.reference).replace(/-[2456789bcdfghkmt]{10}$/, '');
    return (await producer.objectsIn(files)).find((own) => bare(own) === bare(field));
  }

  #scope({ parent, deploys }: Declaration, files: Files): Scope {
    const { settings, checkout } = this.repository;
    const find = (name: ObjectName) => {
      const found = this.#find(name, destinationOf(parent));
      for (const file of (found && this.#producers.get(found)?.inputs) ?? []) files.consulted.add(file);
      recordObject(labelOf(name), found, files);
      return found;
    };
    return {
      files,
      settings,
      checkout,
      parent: parent?.field,
      find,
      current: (object) => this.#current(object, files),
      deploys: (folder) => deploys.add(folder),
    };
  }

  async #open(declaration: Declaration, files: Files): Promise<Parts & { objects?: Field[] }> {
    const { kind, field: found, producer } = declaration;
    const field = (await this.#current(found, files, producer)) ?? found;
    const scope = this.#scope(declaration, files);
    recordObject('its declaration', field, files);
    // Some are looked up only while it renders, which is too late for its digest.
    for (const name of kind.needs?.(field) ?? []) scope.find(name);
    return orUnchecked(
      async () => (await kind.open?.(field, scope)) ?? { releases: [], ...(await kind.generate?.(field, scope)) },
    );
  }

  /** Whether it rendered, and makes nothing but further releases. */
  onlyDeclares(declaration: Declaration): boolean {
    const { releases, unchecked = [] } = this.#parts.get(declaration) ?? {};
    const declares = ({ objects }: Release) =>
      objects?.length &&
      objects.every(({ reference }) => releaseKindOf(reference) ?? reference.apiVersion.includes('fluxcd.io/'));
    return unchecked.length === 0 && (releases?.every(declares) ?? false);
  }

  /** Its releases as these files have them. */
  async open(declaration: Declaration, files: Files): Promise<Parts> {
    const parts = await this.#open(declaration, files);
    const known = files.edits.size === 0 ? this.#parts.get(declaration)?.releases : undefined;
    return {
      ...parts,
      releases: parts.releases.map((release, index) => ({
        ...release,
        objects: release.kind === 'chart' ? undefined : known?.[index]?.objects,
      })),
    };
  }

  /** What it makes that may declare more. A chart is rendered only if its templates speak of releases. */
  async #objectsOf(declaration: Declaration, files: Files): Promise<Field[]> {
    const { releases, unchecked, objects = [] } = await this.#open(declaration, files);
    const rendering = releases.map(async (release) => {
      const isWanted = release.kind !== 'chart' || templatesMatch(release, DECLARES_RELEASES);
      return { ...release, objects: isWanted ? await renderAlone(release, this.repository.settings) : undefined };
    });
    const rendered = await Promise.all(rendering);
    if (files.edits.size === 0) this.#parts.set(declaration, { releases: rendered, unchecked });
    return [...objects, ...rendered.flatMap((release) => declaredObjects(release, release.objects ?? [], files))];
  }

  /** Takes in a producer's objects, and gives the declarations among them that are new. */
  #admit(objects: Field[], producer: Producer, parent?: Declaration): Declaration[] {
    for (const file of producer.inputs) this.loaded.add(file);
    return objects.flatMap((field) => {
      const { reference } = field.owner;
      this.#producers.set(field, producer);
      this.#objects.set(labelOf(reference), field).set(`${labelOf(reference)} ${destinationOf(parent)}`, field);
      if (reference.kind === 'ArtifactGenerator')
        for (const artifact of field.items('spec', 'artifacts'))
          this.#objects.set(labelOf({ ...reference, kind: 'ExternalArtifact', name: artifact.text('name') }), field);
      const kind = releaseKindOf(reference);
      if (!kind) return [];
      const id = idOf({ field, kind, parent });
      const lineage = lineageOf(parent);
      // An entry point commonly deploys the very folder that it stands in.
      const loop = lineage.findIndex((above) => idOf(above) === id);
      if ((loop > 0 && loop < lineage.length - 1) || lineage.length >= DEEPEST) {
        const names = [...lineage.toReversed(), { field }].slice(-5).map((own) => own.field.owner.reference.name);
        const message = `These releases deploy each other in a loop, or more than ${DEEPEST} deep: ${names.join(' → ')}. Take one of them out.`;
        this.failures.push({ source: this.name, message, location: field.location() });
        return [];
      }
      const namesakes = this.#seen.get(id) ?? [];
      if (loop >= 0 || namesakes.some((other) => isSame(other, field))) return [];
      this.#seen.set(id, [...namesakes, field]);
      assertFewEnough(++this.#admitted, field, this.repository.files.limits);
      return { field, kind, producer, parent, deploys: new Set<string>() };
    });
  }

  /** Follows these entry points. A release whose sources or variables are not known yet waits for the others. */
  async follow(entries: Producer[]): Promise<void> {
    const { files } = this.repository;
    let waiting: Declaration[] = [];
    for (const entry of entries) waiting.push(...this.#admit(await entry.objectsIn(files), entry));
    while (waiting.length > 0) {
      const [ready, later] = partition(waiting, ({ kind, field }) =>
        (kind.needs?.(field) ?? []).every((name) => this.#objects.has(labelOf(name))),
      );
      const wave = ready.length > 0 ? ready : later;
      this.declarations.push(...wave);
      const local = wave.filter(({ kind, field }) => kind.isFolder ?? kind.generate ?? kind.folders?.(field).length);
      const found = await pLimit(2 * availableParallelism()).map(local, async (declaration) => {
        const producer = producerOf((own) => this.#objectsOf(declaration, own), files, declaration.producer);
        // Checking it reports the fault.
        return {
          declaration,
          producer,
          objects: await orElse('what a release deploys', [], () => producer.objectsIn(files)),
        };
      });
      waiting = [
        ...(wave === later ? [] : later),
        ...found.flatMap(({ objects, producer, declaration }) => this.#admit(objects, producer, declaration)),
      ];
    }
  }

  /** What the releases create for all, by their destination. Checking a release reuses the render that shows this. */
  readonly #shared = once(async () => {
    const { files, settings } = this.repository;
    const all = await pLimit(availableParallelism()).map(this.declarations, (declaration) =>
      orElse('what a release creates', [], async () => {
        const { releases } = this.#parts.get(declaration) ?? (await this.#open(declaration, files.apart()));
        const wanted = releases.filter(
          (release) => release.kind !== 'chart' || templatesMatch(release, RENDERS_SHARED_KIND),
        );
        const objects = await Promise.all(wanted.map((release) => renderAlone(release, settings)));
        return objects
          .flat()
          .flatMap((object) => (SHARED_KIND.test(object.reference.kind) ? { object, declaration } : []));
      }),
    );
    return groupBy(all.flat(), ({ declaration }) => destinationOf(declaration));
  });

  /** What the other releases create on the cluster that this one is installed on. */
  async neighboursOf(own: Declaration): Promise<RenderedObject[]> {
    const shared = (await this.#shared()).get(destinationOf(own)) ?? [];
    return shared.filter(({ declaration }) => declaration !== own).map(({ object }) => object);
  }
}
