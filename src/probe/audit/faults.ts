// Finds the placement values that look faulty among many, and tries each once more alone.
import { violationId } from '../../analysis/explored.ts';
import type { RenderedChart, Violation } from '../../model/analysis.ts';
import { compareText, isEmpty, valueAt } from '../../support/data.ts';
import { type Install, valuesOf } from '../explore/changes.ts';
import type { RenderedInstall } from '../explore/search.ts';
import { didRender } from '../explore/trials.ts';
import { plainestFor } from '../placement/installs.ts';
import type { OfferedValue } from '../placement/offered.ts';
import { type Batch, type Sampler, schemaFaults } from '../placement/sampler.ts';
import { type Fault, faultsOf, spoiltFields } from './landings.ts';

/** A fault that was seen with just this value set. */
export interface ConfirmedFault extends Fault {
  value: OfferedValue;
  install: Install;
  /** Absent where Helm refused. */
  rendering?: RenderedChart;
  /** The other values without which it does not show. */
  beside: OfferedValue[];
}

/** The fields of a render that the API server would not take. */
export type InvalidIn = (rendering: RenderedChart) => Violation[];

/** The first of its values is suspected. */
type Suspect = Batch & { template?: string };

function newlyInvalid(rendering: RenderedChart, before: RenderedInstall, invalidIn: InvalidIn): Violation[] {
  const found = invalidIn(rendering);
  const old = new Set(found.length > 0 ? invalidIn(before.rendering).map(violationId) : []);
  return found.filter((own) => !old.has(violationId(own)));
}

function suspectsOf(sampler: Sampler, invalidIn: InvalidIn): Suspect[] {
  return sampler.tried.flatMap(({ install, values, trial }): Suspect[] => {
    const printedBy = (template?: string) => values.filter((value) => sampler.isPrintedBy(template, value));
    const suspect = (template: string | undefined, ...own: OfferedValue[]) => ({ install, values: own, template });
    if (!didRender(trial)) {
      if (trial.by === 'schema') return values.map((value) => suspect(undefined, value));
      const own = values.length === 1 ? values : printedBy(trial.template).reverse();
      return trial.by === 'chart' || (values.length > 1 && own.length < 2) ? [] : [suspect(trial.template, ...own)];
    }
    const invalid = newlyInvalid(trial, install, invalidIn);
    return [
      ...spoiltFields(install.rendering, trial).flatMap(({ template }) =>
        printedBy(template).map((value) => suspect(template, value)),
      ),
      ...values.flatMap((value) =>
        faultsOf(value, trial, invalid).flatMap(({ template }) => {
          const others = printedBy(template).filter((other) => other !== value && other.field === value.field);
          return [suspect(template, value), ...(others.length > 0 ? [suspect(template, value, ...others)] : [])];
        }),
      ),
    ];
  });
}

/** The faults that a suspect shows on top of `install`. */
async function faultsIn(
  install: Install,
  suspect: Suspect,
  sampler: Sampler,
  invalidIn: InvalidIn,
): Promise<ConfirmedFault[]> {
  const [value, ...beside] = suspect.values;
  const trial = await sampler.render(install, suspect.values);
  if (!value || !trial) return [];
  const known = { value, beside, install };
  if (didRender(trial)) {
    const own = faultsOf(value, trial, newlyInvalid(trial, suspect.install, invalidIn));
    const all = [...own, ...spoiltFields(suspect.install.rendering, trial)];
    return all.map((fault) => ({ ...fault, ...known, rendering: trial }));
  }
  const { by, cause, template, location } = trial;
  if (by === 'schema') {
    const refusal = schemaFaults(cause, value).find(
      (line) => /: (?:got |Invalid type)/.test(line) || line.includes(value.token),
    );
    return refusal ? [{ ...known, how: 'schema', detail: refusal.slice(2) }] : [];
  }
  // To set a value below one that is empty may turn on a part that needs more.
  const opensParent =
    value.path.length > 1 && value.path[0] !== 'global' && isEmpty(valueAt(valuesOf(install), value.path.slice(0, -1)));
  if (by === 'chart' || (opensParent && !cause.startsWith('YAML parse error'))) return [];
  return [{ ...known, how: 'refused', detail: cause, template, location }];
}

/** Tries each suspect in the plainest install that shows it. One by one, so that the budget ends at one place. */
export async function confirmFaults(sampler: Sampler, installs: RenderedInstall[], invalidIn: InvalidIn) {
  const confirmed: ConfirmedFault[] = [];
  const isExplained = (values: OfferedValue[], template?: string) =>
    confirmed.some((fault) => values.includes(fault.value) && fault.template === template);
  const order = ({ values, template }: Suspect) => `${values.length} ${template} ${values[0]?.token}`;
  for (const suspect of suspectsOf(sampler, invalidIn).sort((a, b) => compareText(order(a), order(b)))) {
    const { install, values, template } = suspect;
    // A text may be meant in another shape.
    if (values.some(({ asText }) => asText)) continue;
    if (values.length > 1 && confirmed.some((fault) => values.includes(fault.value))) continue;
    for (const plain of [...plainestFor(template, installs).slice(0, 1), install]) {
      if (isExplained(values, template)) break;
      // Where the plainer install does not render at all, its refusal is not the value's doing.
      if (plain.changes.length > 0 && plain !== install && !didRender(await sampler.render(plain, []))) continue;
      for (const fault of await faultsIn(plain, suspect, sampler, invalidIn))
        if (!isExplained([fault.value], fault.template)) confirmed.push(fault);
    }
  }
  return confirmed;
}
