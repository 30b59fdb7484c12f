// Goes down every branch of a template and its helpers, and notes under which conditions each part is printed.
import { stringify } from 'yaml';
import type { Chart, ChartFile } from '../../../model/chart.ts';
import { asText, isMapping, type KeyPath, type Mapping, once, valueAt } from '../../../support/data.ts';
import { endsWithKeys } from '../../../support/keys.ts';
import { termOfCall } from './calls.ts';
import type { Helpers } from './helpers.ts';
import type { Block, Expression, Node, Pipeline } from './syntax.ts';
import {
  call,
  constant,
  Evaluator,
  fieldOf,
  namesType,
  type OutputPart,
  type Term,
  UNKNOWN_TERM,
  valuePathsIn,
} from './terms.ts';

export interface Condition {
  term: Term;
  /** As the template spells it. */
  code: string;
}

/** A place in a template or helper, which is reached when all its conditions hold. */
export interface Site {
  file: ChartFile;
  offset: number;
  conditions: Condition[];
}

/** What a walk came across, in order. */
export interface Sightings {
  /** `dot` and `top` are what `.` and `$` stand for there. */
  texts: (Site & { text: string; dot: Term; top?: Term })[];
  /** `after` is the number of texts before it. */
  prints: (Site & { term: Term; after: number })[];
  /** Where `fail` or `required` stops the render. */
  refusals: Site[];
  /** Every value that is named, even if only to test it. */
  reads: (Site & { path: KeyPath })[];
  /** Keys that are read from something that could not be followed to a value, such as what a helper returns. */
  unfollowed: KeyPath[];
  /** The values that a `range` visits. */
  ranged: KeyPath[];
  /** What values are compared with. */
  comparisons: Evaluator['compared'];
  /** False if it was too much to follow. */
  isWhole: boolean;
}

/** The key that is made up for an entry of an empty mapping. */
export const MADE_UP_KEY = 'placeholder';

/** A helper is walked for sites only if it leads to one of these. Any other is worked out when a condition needs it. */
const WORTH_ENTERING =
  /\b(?:kind|image|[cC]ontainers|volumeClaimTemplates):|\b(?:fail|required)\b|\bset \. |[tT]oleration|[nN]ode_?[sS]elector|[aA]ffinity|[tT]opology_?[sS]pread|[pP]od(?:Options|Config|Settings|Override)|extraSpec/;

const IS_OBJECT = /^kind: /m;
const MOST_STEPS = 60_000;
const MOST_INCLUDES = 12;
const MOST_ENTRIES = 40;

interface Frame {
  file: ChartFile;
  dot: Term;
  /** `since` is the number of conditions where it was declared. */
  variables: Map<string, { term: Term; since: number }>;
  conditions: Condition[];
  includes: string[];
  /** Takes what is printed, under the conditions from `since` on. */
  output: { parts: OutputPart[]; since: number };
  sightings?: Sightings;
}

export const allOf = (conditions: Condition[]) => call('and', ...conditions.map(({ term }) => term));

/** `term` where the conditions hold, else what was there before. */
const whereTrue = (conditions: Condition[], term: Term, before: Term) =>
  conditions.length === 0 ? term : call('ternary', term, before, allOf(conditions));

/** The keys that it spells, if it reads from a mapping at all. */
function keysReadBy(expression: Extract<Expression, { is: 'field' | 'call' }>): KeyPath | undefined {
  if (expression.is === 'field') return expression.keys;
  if (!/^(?:index|get|dig)$/.test(expression.name)) return undefined;
  return expression.args.flatMap((arg) => (arg.is === 'constant' && arg.value ? asText(arg.value) : []));
}

export class Walk {
  #steps = 0;

  /** `values` give the entries that each `range` visits. */
  constructor(
    readonly helpers: Helpers,
    readonly values: Mapping,
    readonly files: Chart['files'],
    readonly worthEntering = WORTH_ENTERING,
  ) {}

  template(file: ChartFile, context: Term, conditions: Condition[]): Sightings {
    const sightings: Sightings = {
      texts: [],
      prints: [],
      refusals: [],
      reads: [],
      unfollowed: [],
      ranged: [],
      comparisons: [],
      isWhole: true,
    };
    this.#body(this.helpers.parse(file).body, { file, dot: context, conditions, includes: [], sightings });
    return { ...sightings, isWhole: this.#steps <= MOST_STEPS };
  }

  #body(nodes: Node[], start: Omit<Frame, 'variables' | 'output'>): OutputPart[] {
    const output = { parts: [], since: start.conditions.length };
    this.#nodes(nodes, { ...start, output, variables: new Map([['$', { term: start.dot, since: 0 }]]) });
    return this.#steps > MOST_STEPS ? [{ when: UNKNOWN_TERM, term: UNKNOWN_TERM }] : output.parts;
  }

  #nodes(nodes: Node[], frame: Frame): void {
    const { file, conditions, output, sightings } = frame;
    const when = allOf(conditions.slice(output.since));
    for (const node of nodes) {
      if (this.#steps++ > MOST_STEPS) return;
      if (node.is === 'text') {
        const top = frame.variables.get('$')?.term;
        sightings?.texts.push({ file, offset: node.start, conditions, text: node.text, dot: frame.dot, top });
        output.parts.push({ when, term: constant(node.text) });
      } else if (node.is === 'action') {
        const offset = node.action.start;
        const term = this.#pipeline(node.pipeline, frame, offset);
        if (node.pipeline.variables.length > 0) continue;
        sightings?.prints.push({ file, offset, conditions, term, after: sightings.texts.length });
        output.parts.push({ when, term });
        const manifest = sightings && frame.includes.length < MOST_INCLUDES && this.#manifestIn(term);
        if (!manifest) continue;
        this.#body(this.helpers.parse(manifest).body, { ...frame, file: manifest, includes: [...frame.includes, ''] });
      } else this.#block(node, { ...frame, variables: new Map(frame.variables) });
    }
  }

  /** The file or the value that a term prints, if that is an object of its own. */
  #manifestIn(term: Term): ChartFile | undefined {
    const [first] = term.is === 'call' ? term.args : [];
    if (term.is === 'call' && /^(?:tpl|toYaml|trim)$/.test(term.name)) return first && this.#manifestIn(first);
    if (term.is === 'call' && /^n?indent$/.test(term.name)) return term.args[1] && this.#manifestIn(term.args[1]);
    if (term.is === 'call' && term.name === '.Files.Get') {
      const file = first?.is === 'constant' ? this.files.get(String(first.value)) : undefined;
      return file && IS_OBJECT.test(file.text()) ? file : undefined;
    }
    const value = term.is === 'value' ? valueAt(this.values, term.path) : undefined;
    const text = typeof value === 'string' ? value : valueAt(value, ['apiVersion']) ? stringify(value) : '';
    return IS_OBJECT.test(text) ? { name: '', text: () => text, read: () => Buffer.from(text) } : undefined;
  }

  #block({ is, action, pipeline, body, otherwise }: Block, frame: Frame): void {
    const term = this.#pipeline(is === 'range' ? { ...pipeline, variables: [] } : pipeline, frame, action.start);
    const code = action.code.replace(/^(?:else\s+)?\w+\s*/, '');
    const under = (condition: Condition) => ({
      ...frame,
      variables: new Map(frame.variables),
      conditions: [...frame.conditions, condition],
    });
    if (is !== 'range') this.#nodes(body, { ...under({ term, code }), dot: is === 'with' ? term : frame.dot });
    else {
      frame.sightings?.ranged.push(...valuePathsIn(term));
      for (const [key, dot] of this.#entries(term, pipeline.variables)) {
        const inner = { ...under({ term, code }), dot };
        const bound = [constant(key), dot].slice(-pipeline.variables.length);
        pipeline.variables.forEach((name, index) =>
          inner.variables.set(name, { term: bound[index] ?? dot, since: inner.conditions.length }),
        );
        this.#nodes(body, inner);
      }
    }
    this.#nodes(otherwise, under({ term: call('not', term), code: `not (${code})` }));
  }

  /** The entries that are there, or one that a user might add. */
  #entries(term: Term, variables: string[]): [KeyPath[number], Term][] {
    const now = new Evaluator(this.values).value(term);
    const keys = Array.isArray(now) ? [...now.keys()] : isMapping(now) ? Object.keys(now) : [];
    const isKeyed =
      isMapping(now) || (now == null && variables.length === 2 && !/^\$(?:i|idx|index|_)$/.test(variables[0] ?? ''));
    if (keys.length === 0) keys.push((isKeyed ? MADE_UP_KEY : 0) as never);
    return keys.slice(0, MOST_ENTRIES).map((key) => [key, fieldOf(term, key)]);
  }

  #pipeline({ value, variables: [name], assigns }: Pipeline, frame: Frame, offset: number): Term {
    const term = this.#term(value, frame, offset);
    const known = name !== undefined && assigns ? frame.variables.get(name) : undefined;
    if (known) known.term = whereTrue(frame.conditions.slice(known.since), term, known.term);
    else if (name !== undefined) frame.variables.set(name, { term, since: frame.conditions.length });
    return term;
  }

  #term(expression: Expression, frame: Frame, offset: number): Term {
    if (expression.is === 'constant') return constant(expression.value);
    if (expression.is === 'dot') return frame.dot;
    if (expression.is === 'variable') return frame.variables.get(expression.name)?.term ?? UNKNOWN_TERM;
    const inner = (own: Expression) => this.#term(own, frame, offset);
    const term =
      expression.is === 'field'
        ? expression.keys.reduce((outer, key) => fieldOf(outer, key), inner(expression.of))
        : this.#call(expression.name, expression.args.map(inner), frame, offset);
    const { file, conditions, sightings } = frame;
    const keys = sightings && keysReadBy(expression);
    if (!keys) return term;
    const paths = valuePathsIn(term);
    for (const path of paths) sightings.reads.push({ file, offset, conditions, path });
    if (keys.length > 0 && !paths.some((path) => endsWithKeys(path, keys.slice(-1)))) sightings.unfollowed.push(keys);
    return term;
  }

  #call(name: string, args: Term[], frame: Frame, offset: number): Term {
    const { file, conditions, sightings } = frame;
    const [first = UNKNOWN_TERM, second = constant(undefined), third = UNKNOWN_TERM] = args;
    if (name === 'include' || name === 'template') return this.#include(first, second, frame);
    if (name === 'fail') sightings?.refusals.push({ file, offset, conditions });
    if (name === 'required') {
      const isMissing = call('eq', second, constant(undefined), constant(null), constant(''));
      sightings?.refusals.push({ file, offset, conditions: [...conditions, { term: isMissing, code: name }] });
    }
    if ((name === 'eq' || name === 'ne') && !args.some(namesType)) {
      const constants = args.flatMap((arg) => (arg.is === 'constant' ? [arg.value] : []));
      sightings?.comparisons.push(
        ...args.flatMap((arg) => valuePathsIn(arg)).flatMap((path) => constants.map((value) => ({ path, value }))),
      );
    }
    if (name !== 'set') return termOfCall(name, args);
    if (first.is === 'mapping' && second.is === 'constant') {
      const before = first.entries.get(String(second.value));
      first.entries.set(String(second.value), before ? whereTrue(conditions, third, before) : third);
    }
    return first;
  }

  #include(named: Term, dot: Term, { conditions, includes, sightings }: Frame): Term {
    const name = named.is === 'constant' && typeof named.value === 'string' ? named.value : '';
    const helper = includes.length < MOST_INCLUDES && !includes.includes(name) ? this.helpers.get(name) : undefined;
    if (!helper) return call('include', dot);
    const start = { file: helper.file, dot, conditions, includes: [...includes, name] };
    if (!sightings || !this.helpers.helperLeadsTo(name, this.worthEntering))
      return { is: 'output', parts: once(() => this.#body(helper.body, start)), given: dot };
    const parts = this.#body(helper.body, { ...start, sightings });
    return { is: 'output', parts: () => parts };
  }
}
