import { uniq } from 'es-toolkit';
import { labelsAt } from '../../model/fields.ts';
import type { Hook } from '../../model/workload.ts';
import { type Mapping } from '../../support/data.ts';

export function hookOf(object: Mapping): Hook | undefined {
  const annotations = labelsAt(object, ['metadata', 'annotations']);
  const events = (annotations['helm.sh/hook'] ?? '')
    .split(',')
    .map((event) => event.trim().toLowerCase())
    .map((event) => (event === 'test-success' ? 'test' : event))
    .filter(Boolean);
  if (events.length === 0) return undefined;
  const weight = annotations['helm.sh/hook-weight'] ?? '';
  return { events: uniq(events), weight: /^[+-]?\d+$/.test(weight) ? Number(weight) : 0 };
}
