// Mends what the audit of placement values finds. The defaults do not show such a fault, so its trial audits again.
import { uniqBy } from 'es-toolkit';
import { type PodFinder, podFinderOf } from '../../analysis/facts/pod-finder.ts';
import { type Explained, isRenderedChart } from '../../model/analysis.ts';
import { outlinesOf, podOutlinesIn } from '../../probe/placement/prints.ts';
import { mayBeReached, valuesSeenBy } from '../../render/helm/outline/outline.ts';
import { groupBy } from '../../support/data.ts';
import { NO_INTENT } from '../proposals/intent.ts';
import { joined, proposalMaking } from '../proposals/proposal.ts';
import type { FileChange, Fixer, FixProposal } from '../proposals/types.ts';
import { takingValue } from './template/blocks.ts';
import { declaring, valueFor } from './template/new-value.ts';
import { fallingBack, reprints } from './template/reprints.ts';

function repairsOf({ audited, rendering, resource, location }: Explained, finder: PodFinder): FixProposal[] {
  if (!audited?.release.chart.home) return [];
  const { field, fault, others, release, template } = audited;
  const values = valuesSeenBy(release);
  const all = podOutlinesIn(release, template, finder);
  const pods =
    isRenderedChart(rendering) && resource
      ? outlinesOf(resource, rendering, all)
      : all.filter(({ kinds }) => kinds.some((site) => mayBeReached(site, values)));
  const repairs = pods.flatMap((pod): FileChange[][] => {
    const valuePath = audited.valuePath ?? valueFor(pod, field, others, false, release);
    if (!valuePath) return [];
    if (fault === 'broken') return reprints(pod, field, valuePath, release, location?.line);
    const hasOwn = pod.prints.some((print) => print.field === field);
    const ways = (hasOwn ? fallingBack : takingValue)(pod, field, valuePath, release);
    return ways.map((change) => [change, ...declaring(field, valuePath, release, false)]);
  });
  return repairs.map((changes) => proposalMaking(changes, { ...NO_INTENT, fields: [[field]] }, true));
}

const lineOf = ({ rule, location, resource }: Explained) =>
  JSON.stringify([rule, location, resource?.rendered.reference]);

/** The faults on one line share a finding, and so a proposal. */
export const auditedFixer: Fixer = (wanted, _probes, _scope, { settings }) => {
  const finder = podFinderOf(settings.workloads);
  const faults = wanted.filter(({ audited }) => audited);
  const byLine = groupBy(faults, lineOf);
  return (violation) => {
    const own = repairsOf(violation, finder);
    if (own.length === 0) return [];
    // Each profile has its own copy of a fault.
    const alike = uniqBy(byLine.get(lineOf(violation)) ?? [], ({ audited }) => audited);
    const firsts = alike.flatMap((other) => repairsOf(other, finder).slice(0, 1));
    return firsts.length > 1 ? [joined(firsts)] : own;
  };
};
