import { partition, uniq } from 'es-toolkit';
import { type Analysis, isDeclared, type Placed, type Violation, workloadsIn } from '../../model/analysis.ts';
import type { MatrixCell } from '../../model/api.ts';
import type { Rule } from '../../model/rule.ts';
import { allImagesOf, isTestHook } from '../../model/workload.ts';
import { toneOf } from '../../model/verdicts.ts';
import { shorten } from '../../report/wording.ts';
import { firstLine } from '../../support/words.ts';
import { type About, forCustomers, type Namer, reasonsFor, sentenceOn, stableNamer, withoutTag } from './reasons.ts';

const LONGEST_CAUSE = 200;

export const isError = ({ level, ignored }: Violation) => level === 'error' && !ignored;

function imageDoubts(placements: Placed[], { renderings }: Analysis): string[] {
  const running = placements.filter(({ verdict }) => verdict !== 'idle').map(({ workload }) => workload);
  // The pods of an upgrade have no verdicts.
  const ofUpgrades = renderings
    .flatMap((rendering) => (isDeclared(rendering) ? [] : rendering.resources))
    .flatMap(({ hook, workloads }) => (isTestHook(hook) ? [] : workloads));
  const images = [...running, ...ofUpgrades].flatMap((workload) => workload.images);
  return Object.entries({
    unverified: 'It is not known which processors these images run on',
    'not-found': 'An image was not found',
  }).flatMap(([status, what]) => {
    const references = images.filter((image) => image.status === status).map(({ reference }) => withoutTag(reference));
    return sentenceOn(what, references);
  });
}

/** What keeps an analysis with no error from being a promise. Silencing a finding does not make the chart run. */
function doubtsOf(analysis: Analysis, rules: Rule[], nameOf: Namer): string[] {
  const isInstalled = ({ resource }: About) => !isTestHook(resource?.hook);
  const placements = analysis.placements.filter(isInstalled);
  const violations = analysis.violations.filter(isInstalled);
  const grave = violations.filter(
    ({ rule, level }) =>
      level !== 'notice' &&
      // The pod that an operator spawns has no verdict of its own.
      (rule === 'spawned-pod-mismatch' || rules.some(({ id, level: own }) => id === rule && own === 'error')),
  );
  const explained = new Set(grave.map(({ resource }) => resource?.rendered));
  const stuck = placements.filter(
    ({ verdict, resource }) => toneOf(verdict) === 'bad' && !explained.has(resource.rendered),
  );
  const [ignored, unproven] = partition(grave, (one) => !!one.ignored);
  const gaps = analysis.checked.gaps.filter(({ isOptional }) => !isOptional);
  return [
    ...uniq(gaps.map(({ reason }) => `${shorten(reason, LONGEST_CAUSE).replace(/\.$/, '')}.`)),
    ...reasonsFor(unproven, rules, nameOf, 'only a warning here'),
    ...reasonsFor(ignored, rules, nameOf, 'ignored'),
    ...sentenceOn('A pod may not start', stuck.map(nameOf)),
    ...imageDoubts(placements, analysis),
  ];
}

export function notRendered(message: string): Pick<MatrixCell, 'status' | 'reasons'> {
  return { status: 'unknown', reasons: [`It did not render: ${shorten(firstLine(message), LONGEST_CAUSE)}`] };
}

/** An agent that is kept to the platform's own nodes watches none of the customer's. */
function keptToReservedPools({ resource, workload, pools, rendering, profile }: Placed): boolean {
  const all = rendering.profiles.find(({ name }) => name === profile)?.pools ?? [];
  const open = all.filter(({ reserved, daemonSets }) => !reserved && daemonSets);
  const isAgent = workload.controller === 'daemon' && !isTestHook(resource.hook);
  return isAgent && pools.length > 0 && open.length > 0 && !open.some(({ name }) => pools.includes(name));
}

/** A template may make one DaemonSet for each kind of node, and then one of them covers the others' gap. */
function strandedAgents({ placements }: Analysis): Placed[] {
  const [kept, others] = partition(placements, keptToReservedPools);
  const agents = others.filter(({ workload, pools }) => workload.controller === 'daemon' && pools.length > 0);
  const templateOf = ({ resource }: Placed) => resource.rendered.template;
  return kept.filter(
    (own) => !agents.some((one) => one.rendering === own.rendering && templateOf(one) === templateOf(own)),
  );
}

/** What an analysis on one profile comes to. */
export function statusOf(analysis: Analysis, rules: Rule[]): Pick<MatrixCell, 'status' | 'reasons'> {
  const [failure] = analysis.failures;
  if (failure) return notRendered(failure.message);
  const nameOf = stableNamer(analysis);
  const errors = analysis.violations.filter(isError);
  const stranded = strandedAgents(analysis).map(nameOf);
  const faults = [
    ...reasonsFor(errors, rules, nameOf),
    ...sentenceOn('An agent would run only on the nodes that are kept for the system', stranded),
  ];
  const reasons = faults.length > 0 ? faults : doubtsOf(analysis, rules, nameOf);
  const images = workloadsIn(analysis.renderings)
    .flatMap(allImagesOf)
    .map(({ reference }) => reference)
    .concat(analysis.violations.flatMap(({ image }) => image ?? []));
  return {
    status: faults.length > 0 ? 'no' : reasons.length > 0 ? 'unknown' : 'works',
    reasons: uniq(reasons.map((reason) => forCustomers(reason, uniq(images)))),
  };
}
