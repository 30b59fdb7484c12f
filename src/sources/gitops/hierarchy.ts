// Which of a cluster's releases deploys which. It keeps out those that are known already, and those that would never end.
import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '../../model/api.ts';
import { getOrSet } from '../../support/data.ts';
import type { Limits } from '../../support/limits.ts';
import { assertFewEnough } from '../declared/kind.ts';
import { routeBetween } from '../search/graph.ts';
import { type Declaration, idOf, lineageOf, specOf } from './declaration.ts';

const DEEPEST = 20;

/** One declaration is often met twice: in its file, and in a build that loads the file and may change it. */
export const isWrittenAs = ({ field: a }: Declaration, { field: b }: Declaration) =>
  a.owner.reference.name === b.owner.reference.name &&
  a.owner.reference.kind === b.owner.reference.kind &&
  isDeepStrictEqual(a.location(), b.location());

export class Hierarchy {
  readonly faults: Omit<Failure, 'source'>[] = [];
  readonly #seen = new Map<string, Declaration[]>();
  /** For each release, those that it deploys. */
  readonly #children = new Map<string, Set<string>>();
  /** What counts towards the limit: the releases that deploy no others. */
  readonly #leaves = new Set<Declaration>();

  /** Notes that its parent deploys it. Fails, and says so, if that closes a loop or makes too long a chain. */
  #isInOrder(declaration: Declaration): boolean {
    const { parent, field } = declaration;
    if (!parent) return true;
    const [own, above] = [idOf(declaration), idOf(parent)];
    // An entry point commonly deploys the very folder that it stands in.
    const loop = own === above ? undefined : routeBetween(own, above, (id) => [...(this.#children.get(id) ?? [])]);
    const lineage = lineageOf(declaration).toReversed();
    if (!loop && lineage.length <= DEEPEST) {
      getOrSet(this.#children, above, () => new Set<string>()).add(own);
      return true;
    }
    const ids = loop ? [...loop, own] : lineage.map(idOf);
    const names = ids.slice(-5).map((id) => (this.#seen.get(id)?.[0] ?? declaration).field.owner.reference.name);
    const fault = loop ? 'in a loop' : `more than ${DEEPEST} deep`;
    const message = `These releases deploy each other ${fault}: ${names.join(' → ')}. Take one of them out.`;
    this.faults.push({ message, location: field.location() });
    return false;
  }

  /** Takes it in, and tells whether it is to be followed. */
  admit(declaration: Declaration, limits: Limits): boolean {
    const { parent, kind, field } = declaration;
    const namesakes = this.#seen.get(idOf(declaration)) ?? [];
    const isKnown = namesakes.some((other) => isDeepStrictEqual(specOf(other), specOf(declaration)));
    if (!this.#isInOrder(declaration) || isKnown || (parent && isWrittenAs(parent, declaration))) return false;
    this.#seen.set(idOf(declaration), [...namesakes, declaration]);
    if (parent) this.#leaves.delete(parent);
    if (!kind.generate) this.#leaves.add(declaration);
    assertFewEnough(Math.max(this.#leaves.size, this.#seen.size / DEEPEST), field, limits);
    return true;
  }
}
