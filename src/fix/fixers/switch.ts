// The last resort for what a platform refuses: the chart's own switch that leaves it out.
import { isDeclared, isRenderedChart, type RenderedChart, type Violation } from '../../model/analysis.ts';
import type { RenderedObject } from '../../model/object.ts';
import { mayBeReached, outlineOf, valuesTestedBy } from '../../render/helm/outline/outline.ts';
import { distinct, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { withValueAt } from '../../support/keys.ts';
import { isLasting } from '../gate/turned-off.ts';
import { NO_INTENT } from '../proposals/intent.ts';
import { proposalMaking } from '../proposals/proposal.ts';
import type { Fixer } from '../proposals/types.ts';
import { fileChanges } from './values/layers.ts';

const PLATFORM_RULES = ['pod-security', 'platform-restriction', 'forbidden-toleration', 'protected-namespace'];
const MOST_SWITCHES = 3;

/** An image's tag, a request or a Service's selector is mended at no loss, so nothing is given up for it. */
const isEasilyMended = ({ path, workload }: Violation) =>
  workload ? ['image', 'resources'].some((key) => path.includes(key)) : path.includes('selector');

/** Whether the platform refuses, for what it is, an object that a declared scenario of a chart installs. */
export function isRefusedPart(violation: Violation): boolean {
  const { rule, level, ignored, rendering, resource } = violation;
  const isInstalled = !!resource && isRenderedChart(rendering) && isDeclared(rendering);
  return isInstalled && level === 'error' && !ignored && PLATFORM_RULES.includes(rule) && !isEasilyMended(violation);
}

const isNamedAsSwitch = (path: KeyPath) => /(?:en|dis)able/i.test(String(path.at(-1)));

/** The booleans that would each keep the object from being rendered. The innermost, which takes least away, is first. */
function switchesOf({ release }: RenderedChart, { template: id, reference }: RenderedObject) {
  const outline = outlineOf(release);
  const values = outline.values();
  const template = outline.templates.find((own) => own.id === id);
  const sites = (template ? outline.of(template).documents : [])
    .flatMap(({ kinds }) => kinds)
    .filter((site) => (site.kind === reference.kind || !site.kind) && mayBeReached(site, values));
  const switches = sites.flatMap((site) =>
    valuesTestedBy(site.conditions.toReversed(), values).flatMap((path) => {
      // A dependency whose condition is unset is on.
      const now = valueAt(values, path) ?? (isNamedAsSwitch(path) || undefined);
      const isOff = typeof now === 'boolean' && !mayBeReached(site, withValueAt(values, path, !now) as Mapping);
      return isOff && !String(path[0]).startsWith('\0') ? { path, value: !now } : [];
    }),
  );
  return distinct(switches)
    .sort((a, b) => Number(isNamedAsSwitch(b.path)) - Number(isNamedAsSwitch(a.path)))
    .slice(0, MOST_SWITCHES);
}

export const switchFixer: Fixer = (wanted, _probes, scope) => {
  const hopeless = wanted.filter((own) => isRefusedPart(own) && own.remedies.length === 0);
  return (violation) => {
    const { rendering, resource, profile } = violation;
    if (!isRefusedPart(violation) || !isRenderedChart(rendering) || !resource) return [];
    const switches = switchesOf(rendering, resource.rendered);
    const others = rendering.resources.filter((own) => own !== resource && isLasting(own));
    if (switches.length === 0)
      return others.length > 0 && isLasting(resource) ? [{ reason: 'no switch of the chart turns it off' }] : [];
    if (others.every((own) => hopeless.some((one) => one.resource === own && one.profile === profile))) {
      if (isLasting(resource)) return [{ reason: 'turning it off would leave no workload that runs here' }];
      return [{ reason: 'the chart has no workload that would run here, with or without it' }];
    }
    return switches.flatMap(({ path, value }) =>
      fileChanges([{ op: 'set', path, value }], rendering.release, scope).map((own) =>
        'reason' in own ? own : proposalMaking(own, { ...NO_INTENT, turnsOff: true }, false),
      ),
    );
  };
};
