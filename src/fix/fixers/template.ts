import nodePath from 'node:path';
import { type PodFinder, podFinderOf } from '../../analysis/facts/pod-finder.ts';
import { type Violation, isRenderedChart, type RenderedChart } from '../../model/analysis.ts';
import type { Remedy } from '../../model/rule.ts';
import { isTestHook } from '../../model/workload.ts';
import { outlinesOf, podOutlinesIn } from '../../probe/placement/prints.ts';
import { placementValuesFor } from '../../probe/placement/reach.ts';
import type { Probed } from '../../probe/placement/types.ts';
import { isEmpty, valueAt } from '../../support/data.ts';
import { setEntries, tolerationsOf } from '../proposals/object-changes.ts';
import { attemptsAt, proposalFrom } from '../proposals/proposal.ts';
import type { FileChange, Fixer } from '../proposals/types.ts';
import { takingValue } from './template/blocks.ts';
import { literalChanges } from './template/literals.ts';
import { commentOn, declaring, valueFor } from './template/new-value.ts';
import type { Addition } from './values/additions.ts';
import { fileChanges } from './values/layers.ts';

/** The ways to add a value for the field to the template, and set it. */
function throughNewValue(
  remedy: Addition,
  violation: Violation,
  rendering: RenderedChart,
  probed: Probed,
  finder: PodFinder,
): FileChange[][] {
  const { release, resources } = rendering;
  const { resource } = violation;
  const field = remedy.action === 'tolerate' ? 'tolerations' : 'nodeSelector';
  if (!resource || placementValuesFor(probed, violation, field).length > 0) return [];
  const [pod, rival] = outlinesOf(resource, rendering, podOutlinesIn(release, resource.rendered.template, finder));
  if (!pod || rival) return [];

  const others = probed.placementValues
    .filter((value) => value.field === field && !value.asText)
    .map(({ path }) => path);
  const hasCompany = resources.some(
    (other) => other !== resource && other.workloads.length > 0 && !isTestHook(other.hook),
  );
  const path = valueFor(pod, field, others, remedy.action === 'select' && hasCompany, release);
  if (!path) return [];
  const value =
    remedy.action === 'tolerate'
      ? ({ op: 'append', items: tolerationsOf(remedy) } as const)
      : ({ op: 'set', value: remedy.labels } as const);
  const current = valueAt(release.values().merged, path);
  const changes =
    remedy.action === 'select' && !isEmpty(current)
      ? setEntries(path, remedy.labels, current)
      : [{ ...value, path, comment: commentOn(field, path, release) }];
  const [setting] = fileChanges(changes, release);
  if (!setting || 'reason' in setting) return [];
  const isInDefaults = setting.every(
    ({ document }) => document.file.path === nodePath.join(release.chart.home ?? '', 'values.yaml'),
  );
  const declared = declaring(field, path, release, isInDefaults);
  return takingValue(pod, field, path, release).map((block) => [block, ...setting, ...declared]);
}

/** Changes a template of the checkout: what it spells out, or by giving it a value that it lacks. */
export const templateFixer: Fixer = (_, probes, { into }, { settings }) => {
  const finder = podFinderOf(settings.workloads);
  return (violation) => {
    const { rendering } = violation;
    if (!isRenderedChart(rendering) || !rendering.release.chart.home || into !== undefined) return [];
    const probed = probes.get(rendering);
    const waysTo = (remedies: Remedy[]): FileChange[][] => {
      const [first] = remedies;
      if (first && !('path' in first))
        return probed ? throughNewValue(first, violation, rendering, probed, finder) : [];
      const changes = remedies.map((own) => literalChanges(own, violation, rendering.release.chart));
      return changes.every((own) => own !== undefined) ? [changes.flat()] : [];
    };
    return attemptsAt(violation).flatMap((remedies) =>
      waysTo(remedies).map((changes) => proposalFrom(changes, remedies, violation)),
    );
  };
};
