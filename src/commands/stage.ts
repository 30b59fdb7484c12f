import type { Analysis, Context, Diagnostic } from '../model/analysis.ts';
import { isProblem, wantsFix } from '../model/diagnostic.ts';
import type { Scenario } from '../model/source.ts';
import { locate } from '../probe/lines/locate.ts';
import { orElse } from '../support/debug.ts';
import { readText } from '../support/files.ts';

const PLACEMENT_WORD = /node[_-]?selector|toleration|affinity/i;

function givesPlacement({ valueFiles, set, setString }: Scenario): boolean {
  return [...set, ...setString, ...valueFiles.map((file) => readText(file))].some((text) => PLACEMENT_WORD.test(text));
}

async function ignoredValues(analysis: Analysis, context: Context): Promise<Diagnostic[]> {
  const { source, failures } = analysis;
  if (source.kind !== 'chart' || failures.length > 0 || !source.scenarios.some(givesPlacement)) return [];
  return (await import('../probe/placement/ignored.ts')).givenValueFindings(analysis, context);
}

async function withFixes(analysis: Analysis, context: Context): Promise<Analysis> {
  if (!analysis.diagnostics.some((diagnostic) => isProblem(diagnostic) || wantsFix(diagnostic)))
    return locate(analysis, context);
  return (await import('./investigate.ts')).withVerifiedFixes(analysis, context);
}

/** Gives each diagnostic its line and a fix that was tried, and adds the findings that need probes. */
export async function locateAndFix(analysis: Analysis, context: Context): Promise<Analysis> {
  const [fixed, ignored] = await Promise.all([
    withFixes(analysis, context),
    orElse([], () => ignoredValues(analysis, context)),
  ]);
  return { ...fixed, diagnostics: fixed.diagnostics.concat(ignored) };
}
