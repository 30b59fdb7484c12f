import { uniq } from 'es-toolkit';
import type { Change, Level, ObjectReference } from '../../model/api.ts';
import { hidesPods } from '../../model/checked.ts';
import { compareLevels } from '../../model/levels.ts';
import { worstOf } from '../../model/verdicts.ts';
import type { DetailedFinding, Occurrence } from '../../report/types.ts';
import { groupBy } from '../../support/data.ts';
import type { SourceResult } from '../run/result.ts';

interface AboutObject {
  object?: ObjectReference;
  identity?: string;
}

/** One key for an object on both sides: its name if both know that name, else its masked identity. */
function objectKeys(now: SourceResult, then?: SourceResult): (item: AboutObject) => string | undefined {
  const nameOf = ({ object }: AboutObject) => object && JSON.stringify([object.kind, object.namespace, object.name]);
  const namesIn = (side?: SourceResult) => new Set(side && [...side.placements, ...side.findings].map(nameOf));
  const sides = [namesIn(now), namesIn(then)];
  return (item) => (sides.every((names) => names.has(nameOf(item))) ? nameOf(item) : item.identity);
}

/** The workloads whose verdict differs from the base's. */
export function changesIn(now: SourceResult, then: SourceResult | undefined): Change[] {
  const objectKey = objectKeys(now, then);
  const byWorkload = (side?: SourceResult) =>
    groupBy(side?.placements ?? [], (placement) => `${placement.profile}/${objectKey(placement)}`);
  const [before, after] = [byWorkload(then), byWorkload(now)];
  return uniq([...after.keys(), ...before.keys()]).flatMap((key) => {
    const [placement] = after.get(key) ?? before.get(key) ?? [];
    // A workload that is missing from a side which was not checked may well be there.
    const verdictIn = (side: typeof before, result?: SourceResult) =>
      worstOf(side.get(key)?.map(({ verdict }) => verdict) ?? []) ??
      (result && hidesPods(result.checked) ? 'unknown' : undefined);
    const verdicts = { before: verdictIn(before, then), after: verdictIn(after, now) };
    if (!placement || verdicts.before === verdicts.after) return [];
    return { profile: placement.profile, source: placement.source, object: placement.object, ...verdicts };
  });
}

/**
 * The findings that hold a violation which the base lacks, or has only at a milder level. Violations are compared
 * rather than whole findings, since mending one of several on a line must not make the others new.
 */
export function newFindings(now: SourceResult, then: SourceResult): Set<DetailedFinding> {
  const objectKey = objectKeys(now, then);
  const idOf = (finding: DetailedFinding, { key }: Occurrence) =>
    JSON.stringify([finding.rule, finding.profile, objectKey(finding), key]);
  const old = groupBy(
    then.findings.flatMap((finding) => finding.occurrences.map((one) => ({ ...one, id: idOf(finding, one) }))),
    ({ id }) => id,
  );
  const paired = new Set<Occurrence>();
  const isAsBad = (earlier: Occurrence, level: Level) => compareLevels(earlier.level, level) <= 0;

  const isOld = (finding: DetailedFinding, one: Occurrence) => {
    const candidates = old.get(idOf(finding, one))?.filter((earlier) => isAsBad(earlier, one.level)) ?? [];
    // A scenario that the base lacks answers for nothing that another scenario had.
    if (one.scenario !== undefined && !then.scenarios.includes(one.scenario)) return candidates.length > 0;
    const twin = candidates.find((earlier) => earlier.scenario === one.scenario && !paired.has(earlier));
    if (twin) paired.add(twin);
    return twin !== undefined;
  };

  // Among violations with one key, those that read as before are the old ones.
  const oldMessages = new Set(then.findings.map(({ message }) => message));
  const rank = ({ message }: DetailedFinding) => (oldMessages.has(message) ? 0 : 1);
  const inOrder = now.findings.toSorted((a, b) => rank(a) - rank(b));
  return new Set(inOrder.filter((finding) => finding.occurrences.filter((one) => !isOld(finding, one)).length > 0));
}
