import nodePath from 'node:path';
import { PodFinder } from '../../analysis/facts/workload-templates.ts';
import { type Violation, isRenderedChart, type RenderedChart } from '../../model/analysis.ts';
import type { Remedy } from '../../model/rule.ts';
import { isTestHook } from '../../model/workload.ts';
import { outlinesOf, podOutlinesIn } from '../../probe/placement/prints.ts';
import { placementValuesFor } from '../../probe/placement/reach.ts';
import type { Probed } from '../../probe/placement/types.ts';
import { valuesSeenBy } from '../../render/helm/outline/outline.ts';
import { isEmpty, valueAt } from '../../support/data.ts';
import { setEntries, tolerationsOf } from '../proposals/object-changes.ts';
import { attemptsAt, proposalFrom } from '../proposals/proposal.ts';
import type { FileChange, Fixer } from '../proposals/types.ts';
import { takingValue } from './template/blocks.ts';
import { literalChanges } from './template/literals.ts';
import { commentOn, declaring, valueFor } from './template/new-value.ts';
import type { Addition } from './values/additions.ts';
import { fileChanges } from './values/layers.ts';

/** Adds a value for the field to the template, and sets it. */
function throughNewValue(
  remedy: Addition,
  violation: Violation,
  rendering: RenderedChart,
  probed: Probed,
  finder: PodFinder,
): FileChange[] | undefined {
  const { release, resources } = rendering;
  const { resource } = violation;
  const field = remedy.action === 'tolerate' ? 'tolerations' : 'nodeSelector';
  if (!resource || placementValuesFor(probed, violation, field).length > 0) return undefined;
  const [pod, rival] = outlinesOf(resource, rendering, podOutlinesIn(release, resource.rendered.template, finder));
  if (!pod || rival) return undefined;

  const others = probed.placementValues
    .filter((value) => value.field === field && !value.asText)
    .map(({ path }) => path);
  const hasCompany = resources.some(
    (other) => other !== resource && other.workloads.length > 0 && !isTestHook(other.hook),
  );
  const path = valueFor(pod, field, others, remedy.action === 'select' && hasCompany, release);
  const block = path && takingValue(pod, field, path, valuesSeenBy(release));
  if (!path || !block) return undefined;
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
  if (!setting || 'reason' in setting) return undefined;
  const isInDefaults = setting.every(
    ({ document }) => document.file.path === nodePath.join(release.chart.home ?? '', 'values.yaml'),
  );
  return [block, ...setting, ...declaring(field, path, release, isInDefaults)];
}

/** Changes a template of the checkout: what it spells out, or by giving it a value that it lacks. */
export const templateFixer: Fixer = (_, probes, { into }, { settings }) => {
  const finder = new PodFinder(settings.workloads);
  return (violation) => {
    const { rendering } = violation;
    if (!isRenderedChart(rendering) || !rendering.release.chart.home || into !== undefined) return [];
    const probed = probes.get(rendering);
    const changesFor = (remedy: Remedy) =>
      'path' in remedy
        ? literalChanges(remedy, violation, rendering.release.chart)
        : probed && throughNewValue(remedy, violation, rendering, probed, finder);
    return attemptsAt(violation).flatMap((remedies) => {
      const changes = remedies.map(changesFor);
      return changes.every((own) => own !== undefined) ? proposalFrom(changes.flat(), remedies, violation) : [];
    });
  };
};
