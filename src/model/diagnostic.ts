import type { Diagnostic } from './analysis.ts';

export function isProblem({ level, ignored }: Diagnostic): boolean {
  return level !== 'notice' && !ignored;
}

export function wantsFix(diagnostic: Diagnostic): boolean {
  const { traits, ignored, remedies, resource } = diagnostic;
  return !!resource && remedies.length > 0 && (isProblem(diagnostic) || (traits.includes('fix-notices') && !ignored));
}
