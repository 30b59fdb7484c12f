import type { Values } from '../model/chart.ts';
import { winnerOf } from '../render/helm/values.ts';
import { type KeyPath, valueAt } from '../support/data.ts';
import { isScalar } from '../support/keys.ts';

/**
 * Whether a scenario's own values set this switch, mode or count, so that exploring must leave it as it is. A ci/ file
 * is only a test, and an empty value decides nothing.
 */
export function isDecided(values: Values, path: KeyPath): boolean {
  const value = valueAt(values.merged, path);
  if (value == null || value === '' || !isScalar(value)) return false;
  const role = winnerOf(values, path)?.role;
  return role === 'user' || role === 'set';
}
