// Follows a cluster's declarations from its entry points, through all that they deploy.
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { partition, uniq } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Failure } from '../../model/api.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { Parts, Release, Scenario } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { slipsOf } from '../../render/objects/slips.ts';
import { groupBy, once } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import type { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import type { Checkout } from '../declared/checkout.ts';
import { type Field, recordObject } from '../declared/field.ts';
import { assertFewEnough, type ObjectName, orUnchecked, type Scope } from '../declared/kind.ts';
import { declaredObjects, renderAlone } from '../declared/objects.ts';
import { checkShape } from '../declared/shape.ts';
import { chartMayDeclare, DECLARES_RELEASES } from '../search/declarations.ts';
import { routeBetween } from '../search/graph.ts';
import { type Declaration, lineageOf } from './declaration.ts';
import { labelOf } from './flux/references.ts';
import { releaseKindOf } from './kinds.ts';
import { type Producer, producerOf } from './producer.ts';
import { sharedByDestination, type Sharing, sharingOf } from './shared.ts';

const DEEPEST = 20;

export interface GitOpsRepository {
  files: Files;
  settings: Settings;
  checkout: Checkout;
  /** An object that no entry point leads to, but that one file declares: in the repository, or in the cluster's folder. */
  findAnywhere: (name: ObjectName, cluster: string) => { field: Field; producer: Producer } | undefined;
  mentions: Scope['mentions'];
  /** Whether the run checks it. */
  isWanted: (declaration: Declaration) => boolean;
}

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

const idOf = ({ field, destination }: Declaration) => `${labelOf(field.owner.reference)} ${destination}`;

/** A generated name ends in a hash of the content. */
const bareLabelOf = ({ owner }: Field) => labelOf(owner.reference).replace(/-[2456789bcdfghkmt]{10}$/, '');

const isAlike = (a: Field, b: Field) => isDeepStrictEqual(a.at('spec').value ?? a.value, b.at('spec').value ?? b.value);

/** One declaration is often met twice: in its file, and in a build that loads the file and may change it. */
const isWrittenAs = (a: Field, b: Field) =>
  a.owner.reference.name === b.owner.reference.name &&
  a.owner.reference.kind === b.owner.reference.kind &&
  isDeepStrictEqual(a.location(), b.location());

export class Cluster {
  readonly declarations: Declaration[] = [];
  readonly failures: Failure[] = [];
  /** All that its builds have read. */
  readonly loaded = new Set<string>();
  /** Tells it from the other clusters in reports. */
  readonly label: string;
  readonly #objects = new Map<string, Field>();
  readonly #producers = new Map<Field, Producer>();
  readonly #seen = new Map<string, Declaration[]>();
  /** For each release, those that it deploys. */
  readonly #children = new Map<string, Set<string>>();
  /** What counts towards the limit: the releases that deploy no others. */
  readonly #leaves = new Set<Declaration>();
  readonly #known = new Map<Declaration, Known>();

  /** Each `scenario` of a chart that declares releases is a cluster of its own. */
  constructor(
    readonly name: string,
    readonly repository: GitOpsRepository,
    readonly scenario?: Scenario,
  ) {
    this.label = scenario && scenario.name !== 'default' ? `${name}, ${scenario.name}` : name;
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

  #find(name: ObjectName, destination: string): Field | undefined {
    const own = this.#objects.get(`${labelOf(name)} ${destination}`) ?? this.#objects.get(labelOf(name));
    const loose = own ? undefined : this.repository.findAnywhere(name, this.name);
    if (loose) this.#producers.set(loose.field, loose.producer);
    return own ?? loose?.field;
  }

  async #current(field: Field, files: Files, producer = this.#producers.get(field)): Promise<Field | undefined> {
    for (const file of producer?.inputs ?? []) files.consulted.add(file);
    if (!producer || files.edits.size === 0) return field;
    const namesakesIn = async (own: Files) =>
      (await producer.objectsIn(own)).filter((other) => bareLabelOf(other) === bareLabelOf(field));
    return (await namesakesIn(files))[Math.max(0, (await namesakesIn(this.repository.files)).indexOf(field))];
  }

  #scope({ parent, deploys }: Declaration, files: Files): Scope {
    const { settings, checkout } = this.repository;
    const find = (name: ObjectName) => {
      const found = this.#find(name, parent?.destination ?? '');
      for (const file of (found && this.#producers.get(found)?.inputs) ?? []) files.consulted.add(file);
      recordObject(labelOf(name), found, files);
      return found;
    };
    const mentions = (text: string) => {
      const isMentioned = this.repository.mentions(text);
      files.recordPart(text, isMentioned);
      return isMentioned;
    };
    return {
      files,
      settings,
      checkout,
      parent: parent?.field,
      find,
      mentions,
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

  /** Notes that its parent deploys it. Fails, and says so, if that closes a loop or makes too long a chain. */
  #isInOrder(declaration: Declaration): boolean {
    const { parent, field } = declaration;
    if (!parent) return true;
    const [own, above] = [idOf(declaration), idOf(parent)];
    // An entry point commonly deploys the very folder that it stands in.
    const loop = own === above ? undefined : routeBetween(own, above, (id) => [...(this.#children.get(id) ?? [])]);
    const lineage = lineageOf(declaration).toReversed();
    if (!loop && lineage.length <= DEEPEST) {
      this.#children.set(above, (this.#children.get(above) ?? new Set<string>()).add(own));
      return true;
    }
    const ids = loop ? [...loop, own] : lineage.map(idOf);
    const names = ids
      .slice(-5)
      .map((id) => this.#seen.get(id)?.[0]?.field.owner.reference.name ?? field.owner.reference.name);
    const fault = loop ? 'in a loop' : `more than ${DEEPEST} deep`;
    const message = `These releases deploy each other ${fault}: ${names.join(' → ')}. Take one of them out.`;
    this.failures.push({ source: this.name, message, location: field.location() });
    return false;
  }

  /** Takes in a producer's objects, and gives the declarations among them that are new. */
  #admit(objects: Field[], producer: Producer, parent?: Declaration): Declaration[] {
    const { files, settings } = this.repository;
    for (const file of producer.inputs) this.loaded.add(file);
    return objects.flatMap((field) => {
      const { reference } = field.owner;
      this.#producers.set(field, producer);
      this.#objects.set(labelOf(reference), field).set(`${labelOf(reference)} ${parent?.destination ?? ''}`, field);
      if (reference.kind === 'ArtifactGenerator')
        for (const artifact of field.items('spec', 'artifacts'))
          this.#objects.set(labelOf({ ...reference, kind: 'ExternalArtifact', name: artifact.text('name') }), field);
      const kind = releaseKindOf(reference);
      if (!kind) return [];
      const destination = kind.destination?.(field, settings.profiles) || (parent?.destination ?? '');
      const declaration = { field, kind, producer, parent, destination, deploys: new Set<string>() };
      const namesakes = this.#seen.get(idOf(declaration)) ?? [];
      if (!this.#isInOrder(declaration) || namesakes.some((other) => isAlike(other.field, field))) return [];
      if (parent && isWrittenAs(parent.field, field)) return [];
      this.#seen.set(idOf(declaration), [...namesakes, declaration]);
      if (parent) this.#leaves.delete(parent);
      if (!kind.generate) this.#leaves.add(declaration);
      assertFewEnough(Math.max(this.#leaves.size, this.#seen.size / DEEPEST), field, files.limits);
      return declaration;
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
      (kind.needs?.(field) ?? []).every((name) => this.#objects.has(labelOf(name)));
    const isLocal = ({ kind, field }: Declaration) =>
      !!(kind.isFolder ?? kind.generate ?? kind.folders?.(field).length);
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
      const opened = wave.filter(
        (own) => own.kind.isFolder || own.kind.generate || own.kind.folders?.(own.field).length || isWanted(own),
      );
      const found = await pLimit(2 * availableParallelism()).map(opened, async (declaration) => {
        const producer = producerOf((own) => this.#objectsOf(declaration, own), files, declaration.producer);
        // Checking it reports the fault.
        return {
          declaration,
          producer,
          objects: await orElse('what a release deploys', [], () => producer.objectsIn(files)),
        };
      });
      const fresh = found.flatMap(({ objects, producer, declaration }) => this.#admit(objects, producer, declaration));
      const isRebuilt = (own: Declaration) => !own.parent && fresh.some(({ field }) => isWrittenAs(own.field, field));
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
