import type { AuditedField } from '../../model/placement-fields.ts';
import type { ChartRelease, OpenSource } from '../../model/release.ts';
import { variantRelease } from '../../render/helm/values.ts';
import type { KeyPath } from '../../support/data.ts';
import { variantFrom } from '../explore/changes.ts';
import { didRender, Trials } from '../explore/trials.ts';
import { probeToken } from '../runner.ts';
import { type Install, podsIn } from './installs.ts';
import { landingsOf } from './landings.ts';
import type { OfferedValue } from './offered.ts';
import { Sampler } from './sampler.ts';
import { sampleChange } from './samples.ts';

/** For `Audited`: renders the install once more from the changed source, with a sample in the value. */
export function recheck(
  install: Install,
  field: AuditedField,
  template: string | undefined,
  podId: string | undefined,
  sampler: Sampler,
) {
  return async (source: OpenSource, path: KeyPath): Promise<boolean> => {
    const release = source.releases.find((own) => own.scenario === install.release.scenario);
    if (release?.kind !== 'chart') return false;
    const value: OfferedValue = {
      field,
      path,
      token: probeToken(Number.MAX_SAFE_INTEGER),
      breadth: 'component',
      asText: false,
      isCustom: false,
    };
    const trial = await new Trials(sampler.trials.context).render(
      release,
      [...install.changes, sampleChange(value)],
      install.profiles,
    );
    if (!didRender(trial)) return false;
    const { pods, faults } = landingsOf(value, trial, sampler.invalidIn(trial));
    const own = podsIn(trial).filter(({ id, resource }) =>
      podId ? id === podId : resource.rendered.template === template,
    );
    return own.some(({ id }) => pods.includes(id)) && !faults.some((fault) => fault.template === template);
  };
}

export function releaseOf({ release, changes }: Install): ChartRelease {
  return changes.length > 0 ? variantRelease(release, variantFrom(release, changes)) : release;
}
