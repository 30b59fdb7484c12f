import { uniq } from 'es-toolkit';
import type { ObjectReference } from '../../model/api.ts';
import type { RenderedObject } from '../../model/object.ts';
import { Cursor } from '../../support/cursor.ts';
import { isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { withValueAt } from '../../support/keys.ts';
import type { YamlDocument, YamlPlace } from '../../support/yaml/place.ts';

/** An object as its controller receives it: built, patched and filled in. */
export interface DeclaredObject {
  reference: ObjectReference;
  object: Mapping;
  /** The places that state a field, the weakest first. */
  writers: (path: KeyPath) => YamlPlace[];
  /** What stands for it where no writer is known, such as a chart's template. As reports spell it. */
  standIn?: Place;
  /** For a generated ConfigMap or Secret: the file that a key was read from. */
  fileOfKey?: (key: string) => string | undefined;
  rendered?: RenderedObject;
}

/** A part of a declared object. Its value is the built one, which may be written in several places. */
export class Field extends Cursor<Field> {
  readonly owner: DeclaredObject;

  constructor(owner: DeclaredObject, path: KeyPath = []) {
    super(path);
    this.owner = owner;
  }

  get value(): unknown {
    return valueAt(this.owner.object, this.path);
  }

  at(...keys: KeyPath): Field {
    return new Field(this.owner, [...this.path, ...keys]);
  }

  /** The whole object. */
  get top(): Field {
    return new Field(this.owner);
  }

  /** The field with another value, and its old lines unless it gets other `writers`. */
  withValue(value: unknown, writers = this.owner.writers): Field {
    const object = withValueAt(this.owner.object, this.path, value) as Mapping;
    return new Field({ ...this.owner, object, writers }, this.path);
  }

  writers(): YamlPlace[] {
    return this.owner.writers(this.path);
  }

  /** Its last writer; else where it would stand in its nearest parent's. */
  writer(): YamlPlace | undefined {
    for (let depth = this.path.length; depth >= 0; depth--) {
      const writers = this.owner.writers(this.path.slice(0, depth));
      // What a patch does not state belongs in the resource.
      const writer = depth === this.path.length && depth > 0 ? writers.at(-1) : writers[0];
      if (writer) return writer.at(...this.path.slice(depth));
    }
    return undefined;
  }

  location(): Place | undefined {
    const writer = this.writer();
    return writer?.file ? writer.location() : this.owner.standIn;
  }

  /** The file of its location, without the slow parse that a line takes. */
  file(): string | undefined {
    const writer = this.writer();
    return writer?.file ? writer.document.file.name : this.owner.standIn?.file;
  }
}

/** All that gives an object's fields their lines: the documents that write them, and the files behind its keys. */
function layoutOf(object: Field, files: Files): unknown {
  const outermost = ({ document }: YamlPlace): YamlDocument =>
    document.file.holder ? outermost(document.file.holder) : document;
  const documentsAt = (field: Field): YamlDocument[] => {
    const inner = isMapping(field.value) ? Object.keys(field.value).map((key) => field.at(key)) : field.items();
    return uniq([...field.writers().map(outermost), ...inner.flatMap(documentsAt)]);
  };
  const { standIn, fileOfKey } = object.owner;
  const documents = documentsAt(object).map(({ file, line, text }) => [file.name, line, text]);
  const behindKeys = Object.keys(object.mapping('data')).flatMap((key) => fileOfKey?.(key) ?? []);
  return { standIn, documents, files: behindKeys.map((file) => files.name(file)) };
}

/** Counts an object, or the lack of it, among what a release has read. */
export function recordObject(label: string, object: Field | undefined, files: Files): void {
  files.recordPart(label, object && [object.owner.reference, object.value], object && (() => layoutOf(object, files)));
}

/** The writers of an object that stands in one place. */
export function writtenAt(top: YamlPlace): DeclaredObject['writers'] {
  return (path) => (top.at(...path).value === undefined ? [] : [top.at(...path)]);
}

/** A field of a file that is read as it stands. */
export function fieldAt(place: YamlPlace, reference: ObjectReference, object = place.mapping()): Field {
  return new Field({ reference, object, writers: writtenAt(place) });
}
