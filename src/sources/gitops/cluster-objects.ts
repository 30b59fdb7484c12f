// The objects of one cluster, as its releases look them up.
import type { Files } from '../../support/files.ts';
import { type Field, recordObject } from '../declared/field.ts';
import type { ObjectName, Scope } from '../declared/kind.ts';
import type { Declaration } from './declaration.ts';
import { labelOf } from './flux/references.ts';
import type { Producer } from './producer.ts';
import type { GitOpsRepository } from './repository.ts';

/** A generated name ends in a hash of the content. */
const bareLabelOf = ({ owner }: Field) => labelOf(owner.reference).replace(/-[2456789bcdfghkmt]{10}$/, '');

export class ClusterObjects {
  readonly #objects = new Map<string, Field>();
  readonly #producers = new Map<Field, Producer>();

  constructor(
    private readonly cluster: string,
    private readonly repository: GitOpsRepository,
  ) {}

  add(field: Field, producer: Producer, destination = ''): void {
    const { reference } = field.owner;
    this.#producers.set(field, producer);
    this.#objects.set(labelOf(reference), field).set(`${labelOf(reference)} ${destination}`, field);
    if (reference.kind === 'ArtifactGenerator')
      for (const artifact of field.items('spec', 'artifacts'))
        this.#objects.set(labelOf({ ...reference, kind: 'ExternalArtifact', name: artifact.text('name') }), field);
  }

  has(name: ObjectName): boolean {
    return this.#objects.has(labelOf(name));
  }

  #find(name: ObjectName, destination = ''): Field | undefined {
    const own = this.#objects.get(`${labelOf(name)} ${destination}`) ?? this.#objects.get(labelOf(name));
    const loose = own ? undefined : this.repository.findAnywhere(name, this.cluster);
    if (loose) this.#producers.set(loose.field, loose.producer);
    return own ?? loose?.field;
  }

  /** The object as these files have it. */
  async current(field: Field, files: Files, producer = this.#producers.get(field)): Promise<Field | undefined> {
    for (const file of producer?.inputs ?? []) files.consulted.add(file);
    if (!producer || files.edits.size === 0) return field;
    const namesakesIn = async (own: Files) =>
      (await producer.objectsIn(own)).filter((other) => bareLabelOf(other) === bareLabelOf(field));
    return (await namesakesIn(files))[Math.max(0, (await namesakesIn(this.repository.files)).indexOf(field))];
  }

  /** What a release can see. All that it looks up goes into the digest of `files`. */
  scopeOf({ parent, deploys: deployed }: Declaration, files: Files): Scope {
    const { settings, checkout } = this.repository;
    const find = (name: ObjectName) => {
      const found = this.#find(name, parent?.destination);
      for (const file of (found && this.#producers.get(found)?.inputs) ?? []) files.consulted.add(file);
      recordObject(labelOf(name), found, files);
      return found;
    };
    const mentions = (text: string) => {
      const isMentioned = this.repository.mentions(text);
      files.recordPart(text, isMentioned);
      return isMentioned;
    };
    const current = (object: Field) => this.current(object, files);
    const deploys: Scope['deploys'] = (folder, isIgnored) => deployed.set(folder, isIgnored);
    return { files, settings, checkout, parent: parent?.field, find, mentions, current, deploys };
  }
}
