// Finds the few values to change so that a template's conditions hold.
import { partition } from 'es-toolkit';
import { isDecided } from '../../analysis/decided.ts';
import { type ChartOutline, mayBeReached, type TemplateOutline } from '../../render/helm/outline/outline.ts';
import { call, Evaluator, type Term, valuePathsIn } from '../../render/helm/outline/terms.ts';
import { allOf, type Condition } from '../../render/helm/outline/walk.ts';
import { distinct, isEmpty, type KeyPath, type Mapping, once, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { type ValueChange, withChanges } from './changes.ts';
import { Guesses } from './guesses.ts';

const REFUSAL = /\{\{[^}]*\b(?:fail|required)\b/;

/** Bounds on the search for one set of conditions. */
const MOST_EVALUATIONS = 2000;
const MOST_CHANGES_TO_A_CONDITION = 4;
const MOST_REFUSALS = 24;

/** The parts of a term that must each hold. */
function partsOf(term: Term): Term[] {
  if (term.is !== 'call') return [term];
  if (term.name === 'and') return term.args.flatMap(partsOf);
  const [inner] = term.name === 'not' ? term.args : [];
  return inner?.is === 'call' && inner.name === 'or' ? inner.args.map((own) => call('not', own)) : [term];
}

const madeUpIn = (changes: ValueChange[]) => changes.filter(({ isMadeUp }) => isMadeUp).length;

export class Solver {
  readonly guesses: Guesses;
  #evaluations = 0;

  /** `baseRenders` says that the outline's own values are known to render. */
  constructor(
    readonly outline: ChartOutline,
    podTemplates: TemplateOutline[],
    readonly baseRenders: boolean,
  ) {
    this.guesses = new Guesses(outline, () => [...podTemplates, ...this.#refusing()]);
  }

  readonly #refusing = once(() => this.outline.matching(REFUSAL).map(this.outline.of));

  /** Without those that the outline gets wrong, since they would have stopped a render that went well. */
  readonly #refusals = once(() =>
    this.#refusing()
      .flatMap(({ refusals }) => refusals)
      .filter(({ conditions }) => !this.baseRenders || !new Evaluator(this.outline.values()).truth(allOf(conditions))),
  );

  valuesWith(changes: ValueChange[]): Mapping {
    return withChanges(this.outline.values(), changes);
  }

  mayChange(path: KeyPath): boolean {
    return !isDecided(this.outline.release.values(), path);
  }

  /** Whether the outline foresees that these changes meet the conditions, and that the chart accepts them. */
  allows(changes: ValueChange[], conditions: Condition[]): boolean {
    const values = this.valuesWith(changes);
    return mayBeReached({ conditions }, values) && !this.#refusalOf(values);
  }

  /** Up to `count` ways to meet the conditions on top of `start`, the likeliest first. */
  plans(conditions: Condition[], start: ValueChange[], count: number, template?: TemplateOutline): ValueChange[][] {
    const terms = conditions.flatMap(({ term }) => partsOf(term));
    const accepted: ValueChange[][] = [];
    const refused: ValueChange[][] = [];
    this.#evaluations = 0;
    for (const found of this.#meet(terms, start)) {
      const plan = this.#withEntriesFilled(this.#pruned(found, start, terms), template);
      const mended = this.#pastRefusals(plan, terms);
      if (mended ? accepted.push(mended) >= count : refused.push(plan) > 2 * count) break;
    }
    // The outline may be wrong about a refusal, so one such plan is worth a render.
    return distinct(accepted.length > 0 ? accepted : refused.slice(0, 1));
  }

  #refusalOf(values: Mapping) {
    const evaluator = new Evaluator(values);
    return this.#refusals().find(({ conditions }) => conditions.every(({ term }) => evaluator.truth(term)));
  }

  /** The innermost first: setting a value below an empty mapping also makes that mapping hold. */
  *#meet(terms: Term[], changes: ValueChange[]): Generator<ValueChange[]> {
    const evaluator = new Evaluator(this.valuesWith(changes));
    const failing = terms.findLast((term) => evaluator.truth(term) === false);
    if (!failing) yield changes;
    else for (const way of this.#ways(failing, changes)) yield* this.#meet(terms, way);
  }

  /** Tries one further change, then two, and so on. Only a value that the term looked at can change its result. */
  *#ways(term: Term, start: ValueChange[]): Generator<ValueChange[]> {
    let level = [start];
    for (let depth = 0; depth <= MOST_CHANGES_TO_A_CONDITION; depth++) {
      const next: ValueChange[][] = [];
      for (const changes of level) {
        if (this.#evaluations++ > MOST_EVALUATIONS) return;
        const evaluator = new Evaluator(this.valuesWith(changes));
        if (evaluator.truth(term) !== false) yield changes;
        else if (next.length < MOST_EVALUATIONS)
          next.push(...this.#nextChanges(evaluator, changes).map((change) => [...changes, change]));
      }
      level = next.sort((a, b) => madeUpIn(a) - madeUpIn(b));
    }
  }

  #nextChanges({ read, compared, values }: Evaluator, made: ValueChange[]): ValueChange[] {
    const isFree = (path: KeyPath) =>
      path.length > 0 && this.mayChange(path) && !made.some((change) => startsWithKeys(change.path, path));
    // Where a template would take either, a user sets the one that values.yaml has.
    return partition(distinct(read.toReversed()).filter(isFree), (path) => valueAt(values, path) !== undefined)
      .flat()
      .flatMap((path) => this.guesses.for(path, valueAt(values, path), compared));
  }

  #pruned(found: ValueChange[], start: ValueChange[], terms: Term[]): ValueChange[] {
    return found.slice(start.length).reduce((kept, change) => {
      const without = kept.filter((own) => own !== change);
      return new Evaluator(this.valuesWith(without)).truth(call('and', ...terms)) ? without : kept;
    }, found);
  }

  /** An entry that was added to a list or mapping gets whatever the template prints of it. */
  #withEntriesFilled(plan: ValueChange[], template?: TemplateOutline): ValueChange[] {
    const base = this.outline.values();
    const added = (template?.ranged ?? []).filter(
      (path) => isEmpty(valueAt(base, path)) && plan.some((change) => startsWithKeys(change.path, path)),
    );
    const prints = added.length > 0 ? (template?.prints ?? []) : [];
    return prints.reduce((changes, { term, conditions }) => {
      const path = valuePathsIn(term).find((own) => added.some((list) => startsWithKeys(own, list)));
      if (!path) return changes;
      const evaluator = new Evaluator(this.valuesWith(changes));
      const isBare =
        term.is === 'value' || (term.is === 'call' && term.args.length === 1 && term.args[0]?.is === 'value');
      const isMissing = isBare && valueAt(evaluator.values, path) === undefined && evaluator.truth(allOf(conditions));
      return isMissing ? [...changes, this.guesses.placeholder(path, undefined)] : changes;
    }, plan);
  }

  /** Adds what `required` and `fail` ask for. Nothing if they cannot be satisfied. */
  #pastRefusals(plan: ValueChange[], terms: Term[]): ValueChange[] | undefined {
    let changes: ValueChange[] | undefined = plan;
    for (let count = 0; changes && count < MOST_REFUSALS; count++) {
      const refusal = this.#refusalOf(this.valuesWith(changes));
      if (!refusal) return changes;
      const start: ValueChange[] = changes;
      // Giving the chart what it asks for comes before turning off the part that asks.
      const ways = refusal.conditions.toReversed().map(({ term }) => this.#meet([...terms, call('not', term)], start));
      changes = undefined;
      for (const way of ways) changes ??= way.next().value as ValueChange[] | undefined;
    }
    return undefined;
  }
}
