// Sets placement values many at a time, and each that looks faulty once more alone.
import { memoize, partition } from 'es-toolkit';
import { violationId } from '../../analysis/explored.ts';
import type { Violation, RenderedChart } from '../../model/analysis.ts';
import { AUDITED_FIELDS } from '../../model/placement-fields.ts';
import { isUnknown } from '../../render/helm/outline/functions.ts';
import { mayBeReached } from '../../render/helm/outline/outline.ts';
import { Evaluator, type Term } from '../../render/helm/outline/terms.ts';
import { compareText, groupBy, isEmpty, type Mapping, once, valueAt } from '../../support/data.ts';
import { withChanges } from '../explore/changes.ts';
import { didRender, inWaves, type Refused, type TriedRender, Trials } from '../explore/trials.ts';
import { isShownBy, type PlacementPrint, type PodOutline, printsOf } from '../placement/prints.ts';
import { halves } from '../runner.ts';
import { type Install, plainestFor, podsIn, type RenderedInstall, valuesOf } from './installs.ts';
import { type Fault, landingsOf, spoiltFields } from './landings.ts';
import { canBeSet, type OfferedValue } from './offered.ts';
import { sampleChange } from './samples.ts';

/** What the renders showed of one value. */
export interface Reach {
  pods: Set<string>;
  /** The pods of the renders in which it was set. */
  triedOn: Set<string>;
  /** Whether any template printed it; undefined until a render has had it. */
  shows?: boolean;
}

/** A fault that was seen with just this value set. */
export interface ConfirmedFault extends Fault {
  value: OfferedValue;
  install: Install;
  /** Absent where Helm refused. */
  rendering?: RenderedChart;
  /** The other values without which it does not show. */
  beside: OfferedValue[];
}

interface Batch {
  install: RenderedInstall;
  values: OfferedValue[];
}

const MOST_TRIED_ALONE = 4;
const BY_SCHEMA = /don't meet the specifications of the schema/;
/** From `fail` or `required`: the chart means to refuse. */
const ON_PURPOSE = /^execution error at/;

/** The lines of a schema's refusal that are about a value, each with the keys that it names below it. */
function schemaFaults(cause: string, { path }: OfferedValue): string[] {
  const own = path.slice(-2).map(String);
  return cause
    .split('\n')
    .filter(
      (line) =>
        line.startsWith('- ') && [own.join('/'), own.join('.'), `'${own.at(-1)}'`].some((name) => line.includes(name)),
    );
}

const hasKeyTwice = ({ document }: PodOutline) =>
  AUDITED_FIELDS.some((field) => document.keys.filter(({ key }) => key === field).length > 1);

export class Sampler {
  readonly reachOf = memoize<(value: OfferedValue) => Reach>(() => ({ pods: new Set(), triedOn: new Set() }));
  readonly #suspects: (Batch & { template?: string })[] = [];
  readonly #refused: (Batch & { template?: string })[] = [];

  /** `invalidIn` gives the fields of a render that the API server would not take. */
  constructor(
    readonly pods: PodOutline[],
    readonly trials: Trials,
    readonly invalidIn: (rendering: RenderedChart) => Violation[],
  ) {}

  render({ release, changes, profiles }: Install, values: OfferedValue[]): Promise<TriedRender> {
    return this.trials.render(release, [...changes, ...values.map(sampleChange)], profiles);
  }

  /** Learns where each value lands in each install. */
  async sample(installs: RenderedInstall[], offered: OfferedValue[]): Promise<void> {
    const batches = installs.flatMap((install) => {
      const values = valuesOf(install);
      const settable = offered.filter((value) => canBeSet(value, values));
      const byBreadth = [...groupBy(settable, ({ breadth }) => breadth).values()];
      // Two values that each print the key clash only when both are set.
      const rivals = byBreadth.length > 1 && this.pods.some(hasKeyTwice) ? [settable] : [];
      return [...byBreadth, ...rivals].map((own) => ({ install, values: own }));
    });
    await inWaves<Batch>(batches, async ({ install, values }) => {
      const trial = await this.render(install, values);
      if (!trial) return [];
      const next = didRender(trial)
        ? this.#afterRender(install, values, trial)
        : this.#afterRefusal(install, values, trial);
      return next.filter(({ length }) => length > 0).map((own) => ({ install, values: own }));
    });
  }

  #isPrintedBy(template: string | undefined, value: OfferedValue): boolean {
    return this.pods.some((pod) => pod.template.id === template && printsOf(pod, value).length > 0);
  }

  #newlyInvalid(rendering: RenderedChart, { rendering: before }: RenderedInstall): Violation[] {
    const found = this.invalidIn(rendering);
    const old = new Set(found.length > 0 ? this.invalidIn(before).map(violationId) : []);
    return found.filter((own) => !old.has(violationId(own)));
  }

  /** Gives the values that another of the batch may have hidden, to be tried without it. */
  #afterRender(install: RenderedInstall, values: OfferedValue[], rendering: RenderedChart): OfferedValue[][] {
    const invalid = this.#newlyInvalid(rendering, install);
    const shown = this.pods.filter((pod) => isShownBy(install.rendering, pod));
    for (const { template } of spoiltFields(install.rendering, rendering))
      this.#suspects.push(
        ...values
          .filter((value) => this.#isPrintedBy(template, value))
          .map((value) => ({ install, values: [value], template })),
      );
    const hidden = values.filter((value) => {
      const { pods, templates, faults } = landingsOf(value, rendering, invalid);
      const reach = this.reachOf(value);
      reach.shows ||= templates.length > 0;
      for (const id of pods) reach.pods.add(id);
      for (const { id } of podsIn(rendering)) reach.triedOn.add(id);
      this.#suspects.push(...faults.map(({ template }) => ({ install, values: [value], template })));
      for (const { template } of faults) {
        const others = values.filter(
          (other) => other !== value && other.field === value.field && this.#isPrintedBy(template, other),
        );
        if (others.length > 0) this.#suspects.push({ install, values: [value, ...others], template });
      }
      const alone = once(() => withChanges(valuesOf(install), [sampleChange(value)]));
      const wouldPrint = (print: PlacementPrint) =>
        mayBeReached(print, alone()) && mayHold(print.term, alone(), value.token);
      return shown.some((pod) => !templates.includes(pod.template.id) && printsOf(pod, value).some(wouldPrint));
    });
    return hidden.length < values.length ? [hidden] : [];
  }

  #afterRefusal(install: RenderedInstall, values: OfferedValue[], { cause, template }: Refused): OfferedValue[][] {
    if (BY_SCHEMA.test(cause)) {
      const [named, others] = partition(values, (value) => schemaFaults(cause, value).length > 0);
      const [refused, loose] = partition(named, ({ isComplete }) => isComplete === true);
      this.#suspects.push(...refused.map((value) => ({ install, values: [value] })));
      for (const value of loose) value.isComplete = true;
      return named.length > 0 ? [[...others, ...loose]] : [];
    }
    if (!ON_PURPOSE.test(cause))
      (values.length === 1 ? this.#suspects : this.#refused).push({ install, values, template });
    if (values.length === 1) return [];
    const [there, elsewhere] = partition(values, (value) => this.#isPrintedBy(template, value));
    return there.length > 0 && there.length <= MOST_TRIED_ALONE
      ? [...there.map((value) => [value]), elsewhere]
      : halves(values);
  }

  /** The faults of one render that are the first value's. */
  async #faultsOf(
    install: Install,
    [value, ...beside]: OfferedValue[],
    seenIn: RenderedInstall,
  ): Promise<ConfirmedFault[]> {
    const trial = value && (await this.render(install, [value, ...beside]));
    if (!value || !trial) return [];
    const known = { value, beside, install };
    if (didRender(trial)) {
      const { faults } = landingsOf(value, trial, this.#newlyInvalid(trial, seenIn));
      return [...faults, ...spoiltFields(seenIn.rendering, trial)].map((fault) => ({
        ...fault,
        ...known,
        rendering: trial,
      }));
    }
    const { cause, template, location } = trial;
    if (BY_SCHEMA.test(cause)) {
      const refusal = schemaFaults(cause, value).find(
        (line) => /: (?:got |Invalid type)/.test(line) || line.includes(value.token),
      );
      return refusal ? [{ ...known, how: 'schema', detail: refusal.slice(2) }] : [];
    }
    // To set a value below one that is empty may turn on a part that needs more.
    const opensParent =
      value.path.length > 1 &&
      value.path[0] !== 'global' &&
      isEmpty(valueAt(valuesOf(install), value.path.slice(0, -1)));
    if (ON_PURPOSE.test(cause) || (opensParent && !cause.startsWith('YAML parse error'))) return [];
    return [{ ...known, how: 'refused', detail: cause, template, location }];
  }

  /** Tries each suspect alone, in the plainest install that shows it. One by one, so that the budget ends at one place. */
  async confirm(installs: RenderedInstall[]): Promise<ConfirmedFault[]> {
    const confirmed: ConfirmedFault[] = [];
    const isExplained = (values: OfferedValue[], template?: string) =>
      confirmed.some((fault) => values.includes(fault.value) && fault.template === template);
    const together = this.#refused.flatMap(({ install, values, template }) => {
      const printed = values.filter((value) => this.#isPrintedBy(template, value));
      return printed.length > 1 ? { install, values: printed.reverse(), template } : [];
    });
    const order = ({ values, template }: Batch & { template?: string }) =>
      `${values.length} ${template} ${values[0]?.token}`;
    for (const { install, values, template } of [...this.#suspects, ...together].sort((a, b) =>
      compareText(order(a), order(b)),
    )) {
      // A text may be meant in another shape.
      if (values.some(({ asText }) => asText)) continue;
      if (values.length > 1 && confirmed.some((fault) => values.includes(fault.value))) continue;
      for (const plain of [...plainestFor(template, installs).slice(0, 1), install]) {
        if (isExplained(values, template)) break;
        // Where the plainer install does not render at all, its refusal is not the value's doing.
        if (plain.changes.length > 0 && plain !== install && !didRender(await this.render(plain, []))) continue;
        for (const fault of await this.#faultsOf(plain, values, install))
          if (!isExplained([fault.value], fault.template)) confirmed.push(fault);
      }
    }
    return confirmed;
  }
}

/** False only where the outline is sure that a term prints something else. */
function mayHold(term: Term, values: Mapping, token: string): boolean {
  const inner = term.is === 'call' && /^(?:nindent|indent|trim)$/.test(term.name) ? term.args.at(-1) : undefined;
  if (inner) return mayHold(inner, values, token);
  const printed = new Evaluator(values).value(term);
  return isUnknown(printed) || JSON.stringify(printed ?? null).includes(token);
}
