import type { Edit } from '../../model/api.ts';
import { objectName } from '../../model/object.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { countOf, listSome } from '../../support/words.ts';
import type { DetailedFinding, ShownFix } from '../../report/types.ts';

const endOf = ({ line, endLine }: Edit) => Math.max(line, endLine);
const overlap = (a: Edit, b: Edit) => a.file === b.file && a.line <= endOf(b) && b.line <= endOf(a);

/** As many of the fixes as can be applied side by side, as one. */
function joinFixes(fixes: ShownFix[]): { fix?: ShownFix; isWhole: boolean } {
  const all = distinct(fixes, ({ edits }) => edits);
  const kept: ShownFix[] = [];
  for (const fix of all) {
    if (!kept.some(({ edits }) => edits.some((a) => fix.edits.some((b) => overlap(a, b))))) kept.push(fix);
  }
  const fix = kept[0] && {
    ...kept[0],
    description: listSome(
      kept.map(({ description }) => description),
      3,
    ),
    safe: kept.every(({ safe }) => safe),
    edits: kept.flatMap(({ edits }) => edits),
  };
  return { fix, isWhole: kept.length === all.length };
}

function together<Own extends DetailedFinding>([first, ...others]: [Own, ...Own[]]): Own {
  if (others.length === 0) return first;
  const nameOf = ({ object, source }: Own) => (object ? objectName(object) : source);
  const names = distinct(others.map(nameOf)).filter((name) => name !== nameOf(first));
  const { fix, isWhole } = joinFixes([first, ...others].flatMap((finding) => finding.fix ?? []));
  const [headline, ...reasons] = first.message.split('\n');
  const lines = [
    headline,
    ...(names.length > 0 ? [`The same holds for ${countOf(names.length, 'more workload')}: ${listSome(names)}.`] : []),
    ...reasons,
    ...(isWhole ? [] : ['The fix covers some of them; `arch-lint fix` writes the rest too.']),
  ];
  const places = others.flatMap((other) =>
    other.location ? { ...other.location, message: [nameOf(other), other.label ?? []].flat().join(', ') } : [],
  );
  return {
    ...first,
    message: lines.join('\n'),
    scenarios: distinct([first, ...others].flatMap(({ scenarios }) => scenarios)),
    related: distinct([first.location ?? [], first.related, places].flat(), ({ file, line }) => [file, line]).filter(
      (place) => 'message' in place,
    ),
    fix,
    alike: names,
  };
}

/** One remedy serves every workload that waits for a node, so a source gets one finding on each profile. */
export function oncePerSource<Own extends DetailedFinding>(findings: Own[]): Own[] {
  const keyOf = (finding: Own) =>
    finding.rule === 'needs-scale-up' ? JSON.stringify([finding.level, finding.source, finding.profile]) : finding;
  return [...groupBy(findings, keyOf).values()].map(together);
}
