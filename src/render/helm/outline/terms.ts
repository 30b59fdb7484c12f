// What an expression of a template is, in terms of the chart's values.
import { type KeyPath, type Mapping, valueAt } from '../../../support/data.ts';
import { applyFunction, isUnknown, SOME_TEXT, textOf, truthOf, UNKNOWN } from './functions.ts';

export type Term =
  | { is: 'constant'; value: unknown }
  /** `path` lies among the top chart's values. `isTop` marks a chart's own .Values, below which `global` is shared. */
  | { is: 'value'; path: KeyPath; isTop?: boolean }
  /** A dict, or the context of a template. */
  | { is: 'mapping'; entries: Map<string, Term> }
  | { is: 'call'; name: string; args: Term[] }
  /** What a helper prints. `given` is its argument, unless what it prints is among the outline's sites. */
  | { is: 'output'; parts: () => OutputPart[]; given?: Term };

export interface OutputPart {
  when: Term;
  term: Term;
}

/** Stands among the values for .Release.IsUpgrade, so that it can be turned on like any switch. */
export const UPGRADE = '\0upgrade';

export const constant = (value: unknown): Term => ({ is: 'constant', value });
export const call = (name: string, ...args: Term[]): Term => ({ is: 'call', name, args });
export const mapping = (entries: Iterable<[string, Term]>): Term => ({ is: 'mapping', entries: new Map(entries) });
export const UNKNOWN_TERM = constant(UNKNOWN);

/** So that a chart cannot make its terms grow without end. */
const DEEPEST = 8;

export function fieldOf(term: Term, key: KeyPath[number], depth = 0): Term {
  if (term.is === 'value') return { is: 'value', path: term.isTop && key === 'global' ? [key] : [...term.path, key] };
  if (term.is === 'mapping') return term.entries.get(String(key)) ?? constant(undefined);
  if (term.is === 'constant') return isUnknown(term.value) ? term : constant(valueAt(term.value, [key]));
  if (term.is === 'output' || depth > DEEPEST) return call('index', term, constant(key));
  const [first = UNKNOWN_TERM, second = UNKNOWN_TERM, condition = UNKNOWN_TERM] = term.args;
  const inner = (own: Term) => fieldOf(own, key, depth + 1);
  if (term.name === 'list') return term.args[Number(key)] ?? constant(undefined);
  if (term.name === 'merge') return call('merge', ...term.args.map(inner));
  if (term.name === 'ternary') return call('ternary', inner(first), inner(second), condition);
  const others = term.args.length > 2 ? call('or', ...term.args.slice(1)) : second;
  if (term.name === 'or') return call('ternary', inner(first), inner(others), first);
  return call('index', term, constant(key));
}

/** The values that flow into a term, without those that only choose between others. */
export function valuePathsIn(term: Term, seen = new Set<Term>()): KeyPath[] {
  if (seen.has(term) || term.is === 'constant') return [];
  seen.add(term);
  if (term.is === 'value') return term.isTop || term.path[0] === UPGRADE ? [] : [term.path];
  if (term.is === 'output') return term.given ? valuePathsIn(term.given, seen) : [];
  const parts = term.is === 'call' && term.name === 'ternary' ? term.args.slice(0, 2) : partsOf(term);
  return parts.flatMap((part) => valuePathsIn(part, seen));
}

const COMPARISONS = new Set(['eq', 'ne', 'lt', 'le', 'gt', 'ge', 'has', 'contains', 'hasPrefix', 'hasSuffix']);

/** What it is compared with is no value that a user would set. */
export const namesType = (term: Term) => term.is === 'call' && /^(?:kind|type)Of$/.test(term.name);

/** Works terms out for one set of values, and keeps track of what it looked at. */
export class Evaluator {
  /** In order. Only a change to one of these can change a result. */
  readonly read: KeyPath[] = [];
  /** What they were compared with. */
  readonly compared: { path: KeyPath; value: unknown }[] = [];
  readonly #known = new Map<Term, unknown>();

  constructor(readonly values: Mapping) {}

  truth(term: Term): boolean | undefined {
    return truthOf(this.value(term));
  }

  value(term: Term): unknown {
    if (term.is === 'constant') return term.value;
    if (!this.#known.has(term)) {
      // A dict may have been put into itself.
      this.#known.set(term, UNKNOWN);
      this.#known.set(term, this.#compute(term));
    }
    return this.#known.get(term);
  }

  #compute(term: Exclude<Term, { is: 'constant' }>): unknown {
    if (term.is === 'call') return this.#call(term.name, term.args);
    if (term.is === 'output') return this.#output(term.parts());
    if (term.is === 'mapping') return Object.fromEntries([...term.entries].map(([key, own]) => [key, this.value(own)]));
    this.read.push(term.path);
    return valueAt(this.values, term.path);
  }

  #output(parts: OutputPart[]): unknown {
    const printed = parts.flatMap(({ when, term }) => {
      const shows = this.truth(when);
      return shows === false ? [] : [shows ? this.value(term) : UNKNOWN];
    });
    if (!printed.some(isUnknown)) return printed.map(textOf).join('');
    return printed.some((part) => part === SOME_TEXT || (part !== UNKNOWN && textOf(part).trim()))
      ? SOME_TEXT
      : UNKNOWN;
  }

  /** Stops at the first argument whose truth is `decisive`, as `and` and `or` do. */
  #firstThatIs(decisive: boolean, args: Term[]): unknown {
    let isSure = true;
    for (const arg of args) {
      const truth = this.truth(arg);
      if (truth === decisive) return isSure ? this.value(arg) : decisive && SOME_TEXT;
      isSure &&= truth !== undefined;
    }
    return isSure ? this.value(args.at(-1) ?? constant(!decisive)) : UNKNOWN;
  }

  #call(name: string, args: Term[]): unknown {
    const [first = UNKNOWN_TERM, second = UNKNOWN_TERM, third = UNKNOWN_TERM] = args;
    if (name === 'and' || name === 'or') return this.#firstThatIs(name === 'or', args);
    if (name === 'not' || name === 'ternary') {
      const truth = this.truth(name === 'not' ? first : third);
      if (truth === undefined) return UNKNOWN;
      return name === 'not' ? !truth : this.value(truth ? first : second);
    }
    const readBefore = this.read.length;
    const values = args.map((arg) => this.value(arg));
    if (COMPARISONS.has(name) && !args.some(namesType))
      for (const path of [...this.read.slice(readBefore), ...args.flatMap((arg) => valuePathsIn(arg))])
        this.compared.push(...values.flat().map((value) => ({ path, value })));
    return applyFunction(name, values);
  }
}

const asking = new WeakMap<Term, boolean>();

/** Whether a `lookup` flows into a term, or chooses between its parts. */
export function asksCluster(term: Term): boolean {
  if (term.is === 'constant' || term.is === 'value') return false;
  // Many terms share their parts, and a helper may include itself.
  if (!asking.has(term)) {
    const isLookup = term.is === 'call' && term.name === 'lookup';
    asking.set(term, false).set(term, isLookup || partsOf(term).some(asksCluster));
  }
  return asking.get(term) === true;
}

function partsOf(term: Term): Term[] {
  if (term.is === 'output') return term.parts().flatMap((part) => [part.when, part.term]);
  if (term.is === 'mapping') return [...term.entries.values()];
  return term.is === 'call' ? term.args : [];
}
