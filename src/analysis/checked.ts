// Works out what a check left out. It goes by what the rules detect, so no level or ignore can turn a gap into a tick.
import type { Collected, Detected, Placed, Violation } from '../model/analysis.ts';
import { pathInChart } from '../model/chart.ts';
import { type Checked, type DetailedGap, notChecked } from '../model/checked.ts';
import { toneOf } from '../model/verdicts.ts';
import type { Rule } from '../model/rule.ts';
import { isTestHook } from '../model/workload.ts';
import { distinct, once } from '../support/data.ts';
import { isAboutUnknown, unknownsOf } from './facts/unknown.ts';

function gapsOf(result: Detected, { facts }: Collected, violations: Violation[]): DetailedGap[] {
  const { rule, message: reason, key, resource } = result;
  if (rule === 'unchecked-release') {
    const isUnrenderable = violations.some((own) => own.rule === rule && own.key === key && !own.ignored);
    return [{ ...notChecked(reason), isUnrenderable }];
  }
  if (rule === 'nothing-rendered' && result.level !== 'notice') return [notChecked(reason)];
  if (rule === 'broken-switch') return [{ state: 'unchecked', reason, isOptional: true }];
  if (rule !== 'unchecked-workload') return [];
  const hidden = facts.workloadTemplates?.filter(({ template }) => template === key) ?? [];
  const isOptional = resource
    ? isTestHook(resource.hook)
    : hidden.every(({ isTest, asksCluster }) => isTest || !asksCluster);
  return [{ state: 'unchecked', reason, object: resource?.rendered.reference, isOptional }];
}

function unknownGaps({ renderings, lookups }: Collected): DetailedGap[] {
  return renderings.flatMap((rendering) =>
    rendering.resources.flatMap((resource): DetailedGap[] => {
      const unknowns = unknownsOf(rendering, resource, lookups);
      const { reference: object } = resource.rendered;
      const reason = `Only the cluster knows ${unknowns.join(', ')}`;
      return unknowns.length > 0 ? [{ state: 'unknown', reason, object, isOptional: isTestHook(resource.hook) }] : [];
    }),
  );
}

/** Only a chart lists its templates. Those of a release are the ones that gave it a pod. */
function checkedTemplates({ source, podTemplates, renderings, facts }: Collected): string[] {
  const whole = podTemplates.filter(({ rendering, hidden }) => rendering && hidden.length === 0);
  if (source.kind === 'chart') return whole.flatMap((own) => own.templates.map(pathInChart));
  const rendered = renderings
    .flatMap(({ resources }) => resources)
    .flatMap(({ workloads, rendered: { template } }) =>
      workloads.length > 0 && template ? pathInChart(template) : [],
    );
  return distinct(rendered).filter((own) => !facts.workloadTemplates?.some(({ template }) => template === own));
}

export function checkedOf(collected: Collected, results: Detected[], violations: Violation[]): Checked {
  const { failures } = collected;
  const gaps = [
    ...failures.map(({ message }) => notChecked(message)),
    ...results.flatMap((result) => gapsOf(result, collected, violations)),
    ...unknownGaps(collected),
  ];
  const broken = collected.facts.brokenSwitches?.flatMap(({ hides }) => hides) ?? [];
  return {
    gaps: distinct(gaps),
    templates: checkedTemplates(collected).filter((template) => !broken.includes(template)),
  };
}

/** Where something unknown could move a pod, only a fault that does not rest on it is a verdict. */
export function withUnknownVerdicts(
  placements: Placed[],
  results: Detected[],
  { lookups }: Collected,
  rules: Rule[],
): Placed[] {
  const isFault = (result: Detected) =>
    !isAboutUnknown(result) && rules.some(({ id, level }) => id === result.rule && level === 'error');
  const faulty = once(() => new Set(results.filter(isFault).map(({ workload }) => workload)));
  return placements.map((placed) => {
    const { rendering, resource, workload, verdict } = placed;
    const isSure =
      unknownsOf(rendering, resource, lookups).length === 0 || (toneOf(verdict) === 'bad' && faulty().has(workload));
    return isSure ? placed : { ...placed, verdict: 'unknown' };
  });
}
