// Mends what the audit of placement values finds. The defaults do not show such a fault, so a sample has to.
import type { Context } from '../analysis/analyze.ts';
import { PodFinder } from '../analysis/facts/workload-templates.ts';
import { type Analysis, type Violation, isProblem, isRenderedChart } from '../model/analysis.ts';
import { outlinesOf, podOutlinesIn } from '../probe/placement/prints.ts';
import { inBatches } from '../probe/runner.ts';
import { mayBeReached, valuesSeenBy } from '../render/helm/outline/outline.ts';
import { openSource } from '../sources/open.ts';
import { groupBy, type KeyPath } from '../support/data.ts';
import { orElse } from '../support/debug.ts';
import { takingValue } from './fixers/template/blocks.ts';
import { declaring, valueFor } from './fixers/template/new-value.ts';
import { fallingBack, reprints } from './fixers/template/reprints.ts';
import { textsAfter } from './proposals/edits.ts';
import { joined, proposalMaking } from './proposals/proposal.ts';
import type { FileChange, FixGroup, FixProposal } from './proposals/types.ts';
import { type FixOutcomes, tryTogether } from './verify/rounds.ts';

/** Bounds the renders of one source. */
const MOST_CHECKS = 24;

interface Repair {
  changes: FileChange[];
  valuePath: KeyPath;
}

function repairsOf({ audited, rendering, resource, location }: Violation, finder: PodFinder): Repair[] {
  if (!audited?.release.chart.home) return [];
  const { field, fault, others, release, template } = audited;
  const values = valuesSeenBy(release);
  const all = podOutlinesIn(release, template, finder);
  const pods =
    isRenderedChart(rendering) && resource
      ? outlinesOf(resource, rendering, all)
      : all.filter(({ kinds }) => kinds.some((site) => mayBeReached(site, values)));
  return pods.flatMap((pod): Repair[] => {
    const valuePath = audited.valuePath ?? valueFor(pod, field, others, false, release);
    if (!valuePath) return [];
    if (fault === 'broken')
      return reprints(pod, field, valuePath, values, location?.line).map((changes) => ({ changes, valuePath }));
    const hasOwn = pod.prints.some((print) => print.field === field);
    const change = hasOwn ? fallingBack(pod, field, valuePath, values) : takingValue(pod, field, valuePath, values);
    return change ? [{ changes: [change, ...declaring(field, valuePath, release, false)], valuePath }] : [];
  });
}

/** A proposal for each of these violations that one mends. Those on one line share it, as they share a finding. */
export async function fixAudited(violations: Violation[], analysis: Analysis, context: Context): Promise<FixOutcomes> {
  const { settings } = context;
  const { source } = analysis;
  const finder = new PodFinder(settings.workloads);
  const wanted = analysis.failures.length === 0 ? violations.filter((own) => own.audited && isProblem(own)) : [];
  let checksLeft = MOST_CHECKS;
  const proposalFor = async (violation: Violation): Promise<FixProposal[]> => {
    const { field = 'tolerations', isMendedIn } = violation.audited ?? {};
    for (const { changes, valuePath } of repairsOf(violation, finder)) {
      if (checksLeft-- <= 0) break;
      const changed = () => openSource(source, settings, source.files.with(textsAfter(changes)));
      if (await orElse('a fix', false, async () => isMendedIn?.(await changed(), valuePath)))
        return [proposalMaking(changes, { removedConstraints: [], fields: [[field]], taints: [] }, true)];
    }
    return [];
  };

  const groups: FixGroup[] = [];
  for (const own of groupBy(wanted, ({ rule, location, resource }) =>
    JSON.stringify([rule, location, resource?.rendered.reference]),
  ).values()) {
    // Each profile has its own copy of the finding.
    const faults = [...groupBy(own, ({ audited }) => audited).values()];
    const proposals = await Promise.all(faults.map(([first]) => proposalFor(first)));
    const mended = faults.filter((_, index) => proposals[index]?.length).flat();
    if (mended.length > 0) groups.push({ proposal: joined(proposals.flat()), violations: mended });
  }
  const isHarmless = async (batch: FixGroup[]) =>
    (await tryTogether(analysis, batch, context)).regressions.length === 0;
  const harmful = await inBatches(groups, isHarmless, { renders: 6 });
  return new Map(
    groups
      .filter((group) => !harmful.includes(group))
      .flatMap(({ proposal, violations: own }) => own.map((one) => [one, proposal])),
  );
}
