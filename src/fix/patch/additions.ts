import { withValueAt } from '../../chart/keys.ts';
import type { Remedy } from '../../policy/types.ts';
import { type Mapping, valueAt } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import type { Workload } from '../../workload/types.ts';
import { REQUIRED_TERMS, termsWithin } from '../knobs/fields.ts';
import { knobsFor } from '../knobs/probe.ts';
import { extendedText } from '../knobs/sentinels.ts';
import type { Knob, Probed } from '../types.ts';
import type { Change } from '../yaml/changes.ts';
import { setEntries, tolerationsOf } from './object-changes.ts';

export type Addition = Extract<Remedy, { action: 'tolerate' | 'select' }>;

function tolerating({ path, asText, displaces }: Knob, tolerations: Mapping[], current: unknown): Change[] {
  const inherited = new Map(displaces.map(([, item]) => [JSON.stringify(item), item]));
  const items = [...inherited.values(), ...tolerations];
  return [asText ? { op: 'set', path, value: extendedText(current, items) } : { op: 'append', path, items }];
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

/**
 * The ways to add a toleration or a selector through a knob, the best first: the knob that serves most of `peers`,
 * the workloads that need the same. A selector would pin any other workload too, so it spares them if it can.
 */
export function additionChanges(
  remedy: Addition,
  detection: Detection,
  { probed, merged, peers }: { probed?: Probed; merged: Mapping; peers: Set<Workload> },
): Change[][] {
  const ranked = (knobs: Knob[]) =>
    knobs
      .map((knob) => {
        const served = knob.reaches.size < 2 ? 1 : [...knob.reaches].filter((workload) => peers.has(workload)).length;
        const others = knob.reaches.size - served;
        return { knob, served, others, pinned: remedy.action === 'select' ? others : 0 };
      })
      .sort(
        (a, b) =>
          a.pinned - b.pinned || b.served - a.served || a.others - b.others || b.knob.path.length - a.knob.path.length,
      )
      .map(({ knob }) => knob);

  if (remedy.action === 'tolerate') {
    const knobs = ranked(knobsFor(probed, detection, 'tolerations'));
    return knobs.map((knob) => tolerating(knob, tolerationsOf(remedy), valueAt(merged, knob.path)));
  }
  const hasTerms = valueAt(detection.workload?.pod.spec, ['affinity', ...REQUIRED_TERMS]) !== undefined;
  const affinities = knobsFor(probed, detection, 'affinity').filter((knob) => !hasTerms && knob.displaces.length === 0);
  const selectors = knobsFor(probed, detection, 'nodeSelector');
  const knobs = ranked(selectors.length > 0 ? selectors : affinities);
  return knobs.map((knob) => selecting(knob, remedy.labels, valueAt(merged, knob.path)));
}
