import type { Profile } from '../profile/types.ts';
import type { Settings } from '../settings/types.ts';
import type { Detection } from '../types.ts';
import { isTestHook } from '../workload/hooks.ts';
import { ignoreFor } from './ignore.ts';
import { milder } from './levels.ts';
import type { Violation } from './types.ts';

export type Setting = Pick<Detection, 'rendering' | 'member' | 'workload'>;

/** Gives a violation the level that the user wants for it; nothing, if they turned it off. */
export function weigh(
  violation: Violation,
  setting: Setting,
  profile: Profile,
  settings: Settings,
): Detection | undefined {
  const { rule } = violation;
  const wanted =
    settings.levels[rule] ?? profile.rules[rule] ?? settings.rules.find(({ id }) => id === rule)?.level ?? 'error';
  if (wanted === 'off') return undefined;
  const detection: Detection = {
    ...violation,
    ...setting,
    level: milder(wanted, violation.level),
    profile: profile.name,
  };

  if (isTestHook(setting.member?.hook)) {
    if (settings.tests === 'skip') return undefined;
    detection.level = milder(detection.level, settings.tests);
    if (!detection.message.includes('helm test'))
      detection.details = [...detection.details, 'Only `helm test` breaks.'];
  }
  return { ...detection, ignored: ignoreFor(detection, settings.ignores) };
}
