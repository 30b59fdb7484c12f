import { isDeclared, type Rendered, type Surroundings } from '../../model/analysis.ts';
import type { UpgradeStatus } from '../../model/api.ts';

/** An upgrade counts as compared only if nothing that the user declared was left out for a fault of either version. */
export function upgradeStatusOf(
  { renderings, failures, unchecked }: Rendered,
  { previous }: Surroundings,
): UpgradeStatus | undefined {
  const declared = renderings.filter(isDeclared);
  if (!previous || declared.length === 0) return undefined;
  const uncompared = declared.find((own) => own.uncompared)?.uncompared;
  if (uncompared) return { from: uncompared.from, compared: false, reason: uncompared.reason };
  const from = declared.find((own) => own.previous)?.previous?.from;
  if (from === undefined) return { from: previous.name, compared: false, reason: 'it has none of these scenarios' };
  const isWhole = failures.length + unchecked.length === 0;
  return isWhole
    ? { from, compared: true }
    : { from, compared: false, reason: 'a part of this version does not render' };
}
