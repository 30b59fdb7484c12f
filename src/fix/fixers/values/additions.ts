import { isDeepStrictEqual } from 'node:util';
import { memoize } from 'es-toolkit';
import type { Violation } from '../../../model/analysis.ts';
import { pathOfField, REQUIRED_TERMS, termsWithin } from '../../../model/placement-fields.ts';
import type { ChartRelease } from '../../../model/release.ts';
import type { Remedy } from '../../../model/rule.ts';
import { placementValuesFor } from '../../../probe/placement/reach.ts';
import type { PlacementCandidate, PlacementValue, Probed } from '../../../probe/placement/types.ts';
import { compareText, groupBy, type Mapping, valueAt } from '../../../support/data.ts';
import { dotted, withValueAt } from '../../../support/keys.ts';
import type { YamlChange } from '../../../support/yaml/edit/changes.ts';
import { yamlText } from '../../../support/yaml/edit/layout.ts';
import { setEntries, tolerationsOf } from '../../proposals/object-changes.ts';
import { strangeness, tolerationSwitches, withTwins } from './choice.ts';

export type Addition = Extract<Remedy, { action: 'tolerate' | 'select' }>;
type Setting = Extract<Remedy, { action: 'set' }>;

/** A text of YAML with more items or entries at its end. */
function extendedText(text: unknown, addition: unknown): string {
  return (typeof text === 'string' && text.trim() ? `${text.trimEnd()}\n` : '') + yamlText(addition);
}

function tolerating(placementValue: PlacementValue, tolerations: Mapping[], merged: Mapping): YamlChange[] {
  const adding = ({ path, asText }: PlacementCandidate, items: unknown[]): YamlChange =>
    asText ? { op: 'set', path, value: extendedText(valueAt(merged, path), items) } : { op: 'append', path, items };
  const inherited = placementValue.displaces.map(([, item]) => item);
  return [
    adding(placementValue, [...inherited, ...tolerations]),
    ...(placementValue.enablingValues ?? []).map((enablingValue) => adding(enablingValue, tolerations)),
  ];
}

function selecting(placementValue: PlacementValue, labels: Record<string, string>, merged: Mapping): YamlChange[] {
  const { field, path, asText, displaces } = placementValue;
  const current = valueAt(merged, path);
  if (field === 'nodeSelector') {
    const entries = { ...Object.fromEntries(displaces), ...labels };
    return asText ? [{ op: 'set', path, value: extendedText(current, entries) }] : setEntries(path, entries, current);
  }
  const matchExpressions = Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  if (!asText) return [{ op: 'set', path: [...path, ...termsWithin(path)], value: [{ matchExpressions }] }];
  const affinity = withValueAt({}, termsWithin(path), [{ matchExpressions }]);
  return [{ op: 'set', path, value: extendedText(current, affinity) }];
}

/** A label that the template selects by default may be overridden through a placement value, as if it were added. */
export function asSelection({ path, value }: Setting, { workload }: Violation): Addition | undefined {
  if (!workload || typeof value !== 'string') return undefined;
  const isLabel = isDeepStrictEqual(path.slice(0, -1), pathOfField(workload, 'nodeSelector'));
  return isLabel ? { action: 'select', labels: { [String(path.at(-1))]: value } } : undefined;
}

/** For a remedy, as JSON, and a placement value: how many of the workloads that it reaches need that remedy. */
export function demandFor(violations: Violation[]): (remedy: string) => (placementValue: PlacementValue) => number {
  const wishes = violations.flatMap(({ remedies, workload }) => remedies.map((remedy) => ({ remedy, workload })));
  const byRemedy = groupBy(wishes, ({ remedy }) => JSON.stringify(remedy));
  return memoize((remedy: string) => {
    const needy = new Set(byRemedy.get(remedy)?.map(({ workload }) => workload));
    return memoize(({ reaches }: PlacementValue) => [...reaches].filter((workload) => needy.has(workload)).length);
  });
}

/**
 * The ways to add a toleration or a selector through a placement value, the best first: the one that serves most
 * workloads, then the one that touches fewest others. A selector would pin those too, so sparing them comes first.
 */
export function additionChanges(
  remedy: Addition,
  violation: Violation,
  { probed, release, served }: { probed?: Probed; release: ChartRelease; served: (value: PlacementValue) => number },
): YamlChange[][] {
  const { merged } = release.values();
  const others = (placementValue: PlacementValue) => placementValue.reaches.size - served(placementValue);
  const pinned = (placementValue: PlacementValue) => (remedy.action === 'select' ? others(placementValue) : 0);
  const byMerit = (a: PlacementValue, b: PlacementValue) =>
    pinned(a) - pinned(b) ||
    served(b) - served(a) ||
    others(a) - others(b) ||
    strangeness(a.path, release) - strangeness(b.path, release) ||
    a.path.length - b.path.length;
  const ranked = (all: PlacementValue[]) =>
    withTwins(all, release).sort((a, b) => byMerit(a, b) || compareText(dotted(a.path), dotted(b.path)));

  if (remedy.action === 'tolerate') {
    const placementValues = ranked(placementValuesFor(probed, violation, 'tolerations'));
    if (placementValues.length === 0)
      return tolerationSwitches(violation, release).map((path) => [{ op: 'set', path, value: true }]);
    return placementValues.map((placementValue) => tolerating(placementValue, tolerationsOf(remedy), merged));
  }
  const spec = violation.workload?.pod.spec;
  const taken = [['affinity', ...REQUIRED_TERMS], ...Object.keys(remedy.labels).map((key) => ['nodeSelector', key])];
  const isFree = taken.every((path) => valueAt(spec, path) === undefined);
  const affinities = placementValuesFor(probed, violation, 'affinity').filter(
    (own) => isFree && own.displaces.length === 0,
  );
  const selectors = placementValuesFor(probed, violation, 'nodeSelector');
  const placementValues = ranked(selectors.length > 0 ? selectors : affinities);
  return placementValues.map((placementValue) => selecting(placementValue, remedy.labels, merged));
}
