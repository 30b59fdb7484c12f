import { asMapping, asText, type KeyPath, type Mapping } from './data.ts';
import { InputError, type Place, UncheckedError } from './errors.ts';

/** A part of a document, known by the keys that lead to it. It need not exist. */
export abstract class Cursor<Self extends Cursor<Self>> {
  constructor(readonly path: KeyPath) {}

  abstract readonly value: unknown;

  abstract at(...keys: KeyPath): Self;

  /** With the file as reports spell it. */
  abstract location(): Place | undefined;

  /** An error on its line. */
  fault(message: string): InputError {
    return new InputError(message, this.location());
  }

  /** Says on its line why a release cannot be rendered here. */
  unchecked(reason: string, advice?: string): UncheckedError {
    return new UncheckedError(reason, this.location(), advice);
  }

  /** The items of the list at these keys. */
  items(...keys: KeyPath): Self[] {
    const list = this.at(...keys);
    return Array.isArray(list.value) ? list.value.map((_, index) => list.at(index)) : [];
  }

  /** Empty for anything but a string or a number. */
  text(...keys: KeyPath): string {
    return asText(this.at(...keys).value);
  }

  texts(...keys: KeyPath): string[] {
    return this.items(...keys).map((item) => item.text());
  }

  mapping(...keys: KeyPath): Mapping {
    return asMapping(this.at(...keys).value);
  }

  has(...keys: KeyPath): boolean {
    return this.at(...keys).value != null;
  }

  isOn(...keys: KeyPath): boolean {
    return this.at(...keys).value === true;
  }
}
