import type { Detection } from '../types.ts';

/** Of the notices, only this one is worth a render: it is there to be acted on. */
const NOTICE_WORTH_FIXING = 'needless-arch-pin';

export function isProblem({ level, ignored }: Detection): boolean {
  return level !== 'notice' && !ignored;
}

export function wantsFix(detection: Detection): boolean {
  const { rule, ignored, remedies, member } = detection;
  return !!member && remedies.length > 0 && (isProblem(detection) || (rule === NOTICE_WORTH_FIXING && !ignored));
}
