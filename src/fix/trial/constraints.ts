import { startsWithKeys } from '../../chart/keys.ts';
import type { Remedy } from '../../policy/types.ts';
import { compareText, isMapping, type KeyPath, valueAt } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import type { Workload } from '../../workload/types.ts';
import { asList, asMapping, pathOfField, PLACEMENT_FIELDS, REQUIRED_TERMS } from '../knobs/fields.ts';

/** One toleration, selected label or affinity rule of a pod. */
interface Constraint {
  /** Keys into the pod's spec. */
  path: KeyPath;
  /** The same wherever it stands, and in whichever order its keys are written. */
  id: string;
  value: unknown;
}

const PLATFORM_LABEL = /^(?:beta\.)?kubernetes\.io\/(?:arch|os)$/;
const PLATFORM_NAME = /^(?:amd64|arm64|arm|386|ppc64le|s390x|riscv64|loong64|linux|windows)$/;

function constraint(path: KeyPath, value: unknown): Constraint {
  const sorted = (_: string, item: unknown) =>
    isMapping(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item;
  return { path, value, id: `${path[0]} ${JSON.stringify(value, sorted)}` };
}

export function constraintsOf({ pod: { spec } }: Workload): Constraint[] {
  const itemsAt = (...path: KeyPath) =>
    asList(valueAt(spec, path)).map((item, index) => constraint([...path, index], item));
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
export function constraintsAt(remedy: Remedy, { workload }: Detection): string[] {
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

function pinsOf(workload: Workload): string[] {
  return constraintsOf(workload).flatMap(({ path, value }) => {
    const isPin = path[0] !== 'tolerations' && PLATFORM_LABEL.test(String(valueAt(value, ['key'])));
    return isPin ? asList(valueAt(value, ['values'])).map(String) : [];
  });
}

/** Whether a pod has lost an arch or OS that it named. Correcting a spelling, as of x86_64, loses none. */
export function liftsPin(before: Workload, after: Workload): boolean {
  const [had, has] = [pinsOf(before), pinsOf(after)];
  const lost = had.filter((name) => !has.includes(name));
  const gained = has.filter((name) => !had.includes(name));
  return lost.length > 0 && (gained.length === 0 || lost.some((name) => PLATFORM_NAME.test(name)));
}
