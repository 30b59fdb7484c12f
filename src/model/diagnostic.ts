import type { Diagnostic } from './analysis.ts';

/** Of the notices, only this one is worth a render: it is there to be acted on. */
const NOTICE_WORTH_FIXING = 'needless-arch-pin';

export function isProblem({ level, ignored }: Diagnostic): boolean {
  return level !== 'notice' && !ignored;
}

export function wantsFix(diagnostic: Diagnostic): boolean {
  const { rule, ignored, remedies, resource } = diagnostic;
  return !!resource && remedies.length > 0 && (isProblem(diagnostic) || (rule === NOTICE_WORTH_FIXING && !ignored));
}
