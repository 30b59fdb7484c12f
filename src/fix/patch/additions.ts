import { isDeepStrictEqual } from 'node:util';
import { withValueAt } from '../../chart/keys.ts';
import type { Remedy } from '../../policy/types.ts';
import { compareText, groupBy, type Mapping, memoize, valueAt } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import { pathOfField, REQUIRED_TERMS, termsWithin } from '../knobs/fields.ts';
import { knobsFor } from '../knobs/probe.ts';
import { extendedText } from '../knobs/sentinels.ts';
import type { Candidate, Knob, Probed } from '../types.ts';
import { dotted } from '../wording.ts';
import type { Change } from '../yaml/changes.ts';
import { setEntries, tolerationsOf } from './object-changes.ts';

type Addition = Extract<Remedy, { action: 'tolerate' | 'select' }>;
type Setting = Extract<Remedy, { action: 'set' }>;

function tolerating(knob: Knob, tolerations: Mapping[], merged: Mapping): Change[] {
  const adding = ({ path, asText }: Candidate, items: unknown[]): Change =>
    asText ? { op: 'set', path, value: extendedText(valueAt(merged, path), items) } : { op: 'append', path, items };
  const inherited = knob.displaces.map(([, item]) => item);
  return [adding(knob, [...inherited, ...tolerations]), ...(knob.gates ?? []).map((gate) => adding(gate, tolerations))];
}

function selecting(
  { field, path, asText, displaces }: Knob,
  labels: Record<string, string>,
  current: unknown,
): Change[] {
  if (field === 'nodeSelector') {
    const entries = { ...Object.fromEntries(displaces), ...labels };
    return asText ? [{ op: 'set', path, value: extendedText(current, entries) }] : setEntries(path, entries, current);
  }
  const matchExpressions = Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  if (!asText) return [{ op: 'set', path: [...path, ...termsWithin(path)], value: [{ matchExpressions }] }];
  return [
    { op: 'set', path, value: extendedText(current, withValueAt({}, termsWithin(path), [{ matchExpressions }])) },
  ];
}

/** A label that the template selects by default may be overridden through a knob, as if it were added. */
export function asSelection({ path, value }: Setting, { workload }: Detection): Addition | undefined {
  if (!workload || typeof value !== 'string') return undefined;
  const isLabel = isDeepStrictEqual(path.slice(0, -1), pathOfField(workload, 'nodeSelector'));
  return isLabel ? { action: 'select', labels: { [String(path.at(-1))]: value } } : undefined;
}

/** For a remedy, as JSON, and a knob: how many of the workloads that the knob reaches need that remedy. */
export function demandFor(detections: Detection[]): (remedy: string) => (knob: Knob) => number {
  const wishes = detections.flatMap(({ remedies, workload }) => remedies.map((remedy) => ({ remedy, workload })));
  const byRemedy = groupBy(wishes, ({ remedy }) => JSON.stringify(remedy));
  return memoize((remedy: string) => {
    const needy = new Set(byRemedy.get(remedy)?.map(({ workload }) => workload));
    return memoize(({ reaches }: Knob) => [...reaches].filter((workload) => needy.has(workload)).length);
  });
}

/**
 * The ways to add a toleration or a selector through a knob, the best first: the knob that serves most workloads,
 * then the one that touches fewest others. A selector would pin those others too, so sparing them comes first.
 */
export function additionChanges(
  remedy: Addition,
  detection: Detection,
  { probed, merged, served }: { probed?: Probed; merged: Mapping; served: (knob: Knob) => number },
): Change[][] {
  const others = (knob: Knob) => knob.reaches.size - served(knob);
  const pinned = (knob: Knob) => (remedy.action === 'select' ? others(knob) : 0);
  const ranked = (knobs: Knob[]) =>
    knobs.sort(
      (a, b) =>
        pinned(a) - pinned(b) ||
        served(b) - served(a) ||
        others(a) - others(b) ||
        compareText(dotted(a.path), dotted(b.path)),
    );

  if (remedy.action === 'tolerate') {
    const knobs = ranked(knobsFor(probed, detection, 'tolerations'));
    return knobs.map((knob) => tolerating(knob, tolerationsOf(remedy), merged));
  }
  const spec = detection.workload?.pod.spec;
  const taken = [['affinity', ...REQUIRED_TERMS], ...Object.keys(remedy.labels).map((key) => ['nodeSelector', key])];
  const isFree = taken.every((path) => valueAt(spec, path) === undefined);
  const affinities = knobsFor(probed, detection, 'affinity').filter((knob) => isFree && knob.displaces.length === 0);
  const selectors = knobsFor(probed, detection, 'nodeSelector');
  const knobs = ranked(selectors.length > 0 ? selectors : affinities);
  return knobs.map((knob) => selecting(knob, remedy.labels, valueAt(merged, knob.path)));
}
