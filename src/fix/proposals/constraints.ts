import { uniq } from 'es-toolkit';
import type { Violation } from '../../model/analysis.ts';
import { listAt } from '../../model/fields.ts';
import { pathOfField, PLACEMENT_FIELDS, REQUIRED_TERMS } from '../../model/placement-fields.ts';
import { parsePlatform } from '../../model/platform.ts';
import type { Remedy } from '../../model/rule.ts';
import type { Workload } from '../../model/workload.ts';
import { asMapping, isMapping, type KeyPath, sortedEntries, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';

/** One toleration, selected label or affinity rule of a pod. */
interface Constraint {
  /** Keys into the pod's spec. */
  path: KeyPath;
  /** The same wherever it stands, and in whichever order its keys are written. */
  id: string;
  value: unknown;
}

function constraint(path: KeyPath, value: unknown): Constraint {
  const sorted = (_: string, item: unknown) => (isMapping(item) ? Object.fromEntries(sortedEntries(item)) : item);
  return { path, value, id: `${path[0]} ${JSON.stringify(value, sorted)}` };
}

export function constraintsOf({ pod: { spec } }: Workload): Constraint[] {
  const itemsAt = (...path: KeyPath) => listAt(spec, path).map((item, index) => constraint([...path, index], item));
  const terms = itemsAt('affinity', ...REQUIRED_TERMS);
  const otherRules = Object.entries(asMapping(spec.affinity)).flatMap(([kind, rules]) =>
    Object.keys(asMapping(rules)).flatMap((strength) => itemsAt('affinity', kind, strength)),
  );
  return [
    ...itemsAt('tolerations'),
    ...Object.entries(asMapping(spec.nodeSelector)).map(([key, value]) =>
      constraint(['nodeSelector', key], { key, values: [value] }),
    ),
    ...terms.flatMap(({ path }) => [...itemsAt(...path, 'matchExpressions'), ...itemsAt(...path, 'matchFields')]),
    ...otherRules,
  ];
}

/** The constraints that a remedy removes or replaces. */
export function constraintsAt(remedy: Remedy, { workload }: Violation): string[] {
  if (!workload || remedy.action === 'tolerate') return [];
  const selector = pathOfField(workload, 'nodeSelector');
  const changed =
    remedy.action === 'select' ? Object.keys(remedy.labels).map((key) => [...selector, key]) : [remedy.path];
  return constraintsOf(workload)
    .filter(({ path: [name, ...rest] }) => {
      const path = [...pathOfField(workload, PLACEMENT_FIELDS.find((field) => field === name) ?? 'affinity'), ...rest];
      return changed.some((keys) => startsWithKeys(path, keys) || startsWithKeys(keys, path));
    })
    .map(({ id }) => id);
}

/** The arches, or the systems, that a pod names, in their proper spelling. */
function pinsOf(workload: Workload, kind: 'arch' | 'os'): string {
  const labels = [`kubernetes.io/${kind}`, `beta.kubernetes.io/${kind}`];
  const names = constraintsOf(workload)
    .filter(({ path, value }) => path[0] !== 'tolerations' && labels.includes(String(valueAt(value, ['key']))))
    .flatMap(({ value }) => listAt(value, ['values']))
    .map((name) => String(name).toLowerCase());
  return uniq(names.map((name) => (kind === 'arch' ? (parsePlatform(name)?.arch ?? name) : name)))
    .sort()
    .join();
}

/** Whether a pod's pin to an arch or OS was dropped, moved or widened. Correcting a spelling is none of these. */
export function liftsPin(before: Workload, after: Workload): boolean {
  return (['arch', 'os'] as const).some((kind) => ![pinsOf(after, kind), ''].includes(pinsOf(before, kind)));
}
