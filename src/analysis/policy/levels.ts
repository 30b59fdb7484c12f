import type { Diagnostic } from '../../model/analysis.ts';
import { milder } from '../../model/levels.ts';
import type { Profile } from '../../model/profile.ts';
import type { RuleResult } from '../../model/rule.ts';
import type { Settings } from '../../model/settings.ts';
import { isTestHook } from '../../model/workload.ts';
import { ignoreFor } from './ignore.ts';

export type Setting = Pick<Diagnostic, 'rendering' | 'resource' | 'workload'>;

/** Gives a violation the level that the user wants for it; nothing, if they turned it off. */
export function applyLevelAndIgnores(
  result: RuleResult,
  setting: Setting,
  profile: Profile,
  settings: Settings,
): Diagnostic | undefined {
  const { rule } = result;
  const { level = 'error', traits = [] } = settings.rules.find(({ id }) => id === rule) ?? {};
  const wanted = settings.levels[rule] ?? profile.rules[rule] ?? level;
  if (wanted === 'off') return undefined;
  const diagnostic: Diagnostic = {
    ...result,
    ...setting,
    level: milder(wanted, result.level),
    traits,
    profile: profile.name,
  };

  if (isTestHook(setting.resource?.hook)) {
    if (settings.tests === 'skip') return undefined;
    diagnostic.level = milder(diagnostic.level, settings.tests);
    if (!diagnostic.message.includes('helm test'))
      diagnostic.details = [...diagnostic.details, 'Only `helm test` breaks.'];
  }
  return { ...diagnostic, ignored: ignoreFor(diagnostic, settings.ignores) };
}
