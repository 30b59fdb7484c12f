import type { Analysis, Explained, Violation } from '../../model/analysis.ts';
import type { Fix } from '../../model/api.ts';
import { valueAt } from '../../support/data.ts';
import type { Screened } from '../types.ts';
import { shownEdits } from './edits.ts';
import type { Gate } from './gate.ts';

/** The values at the field that a violation is about, and at those that its remedies change. */
function valuesAtFault({ path, remedies, resource }: Violation): unknown[] {
  const paths = [path, ...remedies.flatMap((remedy) => ('path' in remedy ? [remedy.path] : []))];
  return [...paths.map((keys) => keys.length > 0 && valueAt(resource?.rendered.object, keys)), remedies];
}

const inPlaceOfEdit = ({ safe, description }: Fix) =>
  `\`arch-lint fix${safe ? '' : ' --unsafe'}\` can mend this. Its edit is not shown, as other values share the line: ${description}.`;

function screenViolation(violation: Explained, gate: Gate): Screened {
  const { message, details, advice, label, related, shownBy, location, fix } = violation;
  const edits = fix && shownEdits(fix.edits, gate);
  const withheld = fix && !edits ? [inPlaceOfEdit(fix)] : [];
  const line = location?.line === undefined ? undefined : gate.linesOf(location.file)[location.line - 1];
  const words = gate.data({ message, details: [...details, ...withheld], advice, label, related });
  const said = [words.message, ...words.details].join('\n');
  return {
    ...violation,
    ...words,
    shownBy: shownBy && { ...shownBy, values: gate.data(shownBy.values) },
    excerpt: location && line !== undefined ? gate.line(location.file, line, said) : undefined,
    fix: edits && { ...fix, description: gate.text(fix.description), edits },
  };
}

/** The analysis with its words, excerpts and edits as any output may hold them. */
export function screen(analysis: Analysis<Explained>, gate: Gate): Analysis<Screened> {
  return {
    ...analysis,
    violations: analysis.violations.map((one) => screenViolation(one, gate.about(valuesAtFault(one)))),
    checked: {
      ...analysis.checked,
      upgrade: gate.data(analysis.checked.upgrade),
      gaps: analysis.checked.gaps.map((gap) => ({ ...gap, reason: gate.text(gap.reason) })),
    },
    failures: gate.data(analysis.failures),
    notes: gate.data(analysis.notes),
  };
}
