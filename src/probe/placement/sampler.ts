// Which value reaches which pod: sets placement values to samples, many at a time, and looks where each lands.
import { memoize, partition } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { isShownIn } from '../../analysis/facts/workload-templates.ts';
import { pairObjects } from '../../analysis/identity.ts';
import { objectsOf, type RenderedChart } from '../../model/analysis.ts';
import { AUDITED_FIELDS, type AuditedField, pathOfField, type ValueField } from '../../model/placement-fields.ts';
import { isUnknown } from '../../render/helm/outline/functions.ts';
import { mayBeReached } from '../../render/helm/outline/outline.ts';
import { Evaluator, type Term } from '../../render/helm/outline/terms.ts';
import { groupBy, type Mapping, once, valueAt } from '../../support/data.ts';
import type { Install } from '../explore/changes.ts';
import type { RenderedInstall } from '../explore/search.ts';
import { didRender, inWaves, type Refused, type TriedRender, Trials } from '../explore/trials.ts';
import { forSamples, halves } from '../render/runner.ts';
import { podsIn } from './installs.ts';
import type { OfferedValue } from './offered.ts';
import { type PlacementPrint, type PodOutline, printsOf } from './prints.ts';
import { holds, sampleChange, sampledIn } from './samples.ts';

/** What the renders showed of one value. */
interface Reach {
  /** By their ids, each with what the value's own field then held. */
  pods: Map<string, unknown>;
  /** The pods of the renders in which it was set. */
  triedOn: Set<string>;
  /** Whether any template printed it; undefined until a render has had it. */
  shows?: boolean;
}

export interface Batch<Field = AuditedField> {
  install: RenderedInstall;
  values: OfferedValue<Field>[];
}

const RENDERS_PER_PROBE = 20;
const MOST_TRIED_ALONE = 4;

/** The lines of a schema's refusal that are about a value, each with the keys that it names below it. */
export function schemaFaults(cause: string, { path }: OfferedValue<ValueField>): string[] {
  const own = path.slice(-2).map(String);
  const names = [own.join('/'), own.join('.'), `'${own.at(-1)}'`];
  return cause.split('\n').filter((line) => line.startsWith('- ') && names.some((name) => line.includes(name)));
}

/** False only where the outline is sure that a term prints something else. */
function mayHold(term: Term, values: Mapping, token: string): boolean {
  const inner = term.is === 'call' && /^(?:nindent|indent|trim)$/.test(term.name) ? term.args.at(-1) : undefined;
  if (inner) return mayHold(inner, values, token);
  const printed = new Evaluator(values).value(term);
  return isUnknown(printed) || holds(printed, token);
}

export class Sampler<Field extends ValueField = AuditedField> {
  readonly reachOf = memoize<(value: OfferedValue<Field>) => Reach>(() => ({ pods: new Map(), triedOn: new Set() }));
  /** Each render that was made. Where a schema refused it, only with the values whose complete sample that names. */
  readonly tried: (Batch<Field> & { trial: RenderedChart | Refused })[] = [];

  constructor(
    readonly pods: PodOutline[],
    readonly trials: Trials,
  ) {}

  /** For one rendering, with enough halvings to single out a bad value or two among dozens. */
  static probing<Field extends ValueField>(pods: PodOutline[], context: Context) {
    return new Sampler<Field>(pods, new Trials(context, forSamples, RENDERS_PER_PROBE));
  }

  render(install: Install, values: OfferedValue<Field>[]): Promise<TriedRender> {
    return this.trials.render({ ...install, changes: [...install.changes, ...values.map(sampleChange)] });
  }

  /** A component's value hides the chart's, which hides a global, so each of these is sampled apart. */
  static batchesOf<Field>(install: RenderedInstall, values: OfferedValue<Field>[]): Batch<Field>[] {
    return [...groupBy(values, ({ breadth }) => breadth).values()].map((own) => ({ install, values: own }));
  }

  /** Learns where each value lands. A batch is split where Helm refuses it, or where one value may hide another. */
  async sample(batches: Batch<Field>[]): Promise<void> {
    await inWaves(batches, async (batch) => {
      const trial = batch.values.length > 0 && (await this.render(batch.install, batch.values));
      if (!trial) return [];
      const next = didRender(trial) ? this.#afterRender(batch, trial) : this.#afterRefusal(batch, trial);
      return next.map((values) => ({ install: batch.install, values }));
    });
  }

  isPrintedBy(template: string | undefined, value: OfferedValue<Field>): boolean {
    return this.pods.some((pod) => pod.template.id === template && printsOf(pod, value).length > 0);
  }

  #afterRender({ install, values }: Batch<Field>, trial: RenderedChart): OfferedValue<Field>[][] {
    this.tried.push({ install, values, trial });
    const counterparts = pairObjects(objectsOf(install.rendering), objectsOf(trial));
    const pods = podsIn(install.rendering).flatMap(({ id, resource, workload }) => {
      const sampled = counterparts.get(resource.rendered);
      return sampled
        ? { id, sampled, at: (own: ValueField) => valueAt(sampled.object, pathOfField(workload, own)) }
        : [];
    });
    const shown = this.pods.filter(({ template, kinds }) =>
      kinds.some((site) => isShownIn(install.rendering, template, site)),
    );
    const hidden = values.filter((value) => {
      const { field, token } = value;
      const printing = objectsOf(trial).filter(({ text }) => text.includes(token));
      const reach = this.reachOf(value);
      reach.shows ||= printing.length > 0;
      for (const { id, sampled, at } of pods) {
        reach.triedOn.add(id);
        const isReached = printing.includes(sampled) && [field, ...AUDITED_FIELDS].some((own) => holds(at(own), token));
        if (isReached && !reach.pods.has(id)) reach.pods.set(id, at(field));
      }
      const alone = once(() => sampledIn(install, [value]));
      const wouldPrint = (print: PlacementPrint) => mayBeReached(print, alone()) && mayHold(print.term, alone(), token);
      return shown.some(
        (pod) =>
          !printing.some(({ template }) => template === pod.template.id) && printsOf(pod, value).some(wouldPrint),
      );
    });
    return hidden.length < values.length ? [hidden] : [];
  }

  #afterRefusal({ install, values }: Batch<Field>, trial: Refused): OfferedValue<Field>[][] {
    if (trial.by === 'schema') {
      const [named, others] = partition(values, (value) => schemaFaults(trial.cause, value).length > 0);
      const [refused, loose] = partition(named, ({ isComplete }) => isComplete === true);
      this.tried.push({ install, values: refused, trial });
      for (const value of loose) value.isComplete = true;
      return named.length > 0 ? [[...others, ...loose]] : [];
    }
    this.tried.push({ install, values, trial });
    if (values.length === 1) return [];
    const [there, elsewhere] = partition(values, (value) => this.isPrintedBy(trial.template, value));
    return there.length > 0 && there.length <= MOST_TRIED_ALONE
      ? [...there.map((value) => [value]), elsewhere]
      : halves(values);
  }
}
