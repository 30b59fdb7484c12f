import { uniq } from 'es-toolkit';
import type { ProbedFacts } from '../../analysis/reevaluate.ts';
import { isProblem, type Analysis, type Violation } from '../../model/analysis.ts';
import { pathOfField } from '../../model/placement-fields.ts';
import type { PlacementField, Workload } from '../../model/workload.ts';
import { groupBy } from '../../support/data.ts';
import { dotted, startsWithKeys } from '../../support/keys.ts';
import { fieldsAtStake, placementValuesFor } from './reach.ts';
import type { Probed, Probes } from './types.ts';

const isOpen = (violation: Violation) =>
  isProblem(violation) && (!violation.fix || violation.fixInTemplate) && fieldsAtStake(violation).length > 0;

/** Beside the placement values, the values that feed a piece of a field, such as the arch in an affinity. */
function knobsOf(workload: Workload, probed: Probed, violations: Violation[]): Workload['knobs'] {
  const links = violations.flatMap(({ origin }) => origin?.links ?? []);
  const reaching = (field: PlacementField) => {
    const pieces = links.filter(({ path }) => startsWithKeys(path, pathOfField(workload, field)));
    const paths = [
      ...placementValuesFor(probed, { workload }, field).map(({ path }) => path),
      ...pieces.map((f) => f.valuePath),
    ];
    return uniq(paths.map(dotted));
  };
  return {
    nodeSelector: reaching('nodeSelector'),
    tolerations: reaching('tolerations'),
    affinity: reaching('affinity'),
  };
}

/** For `input.workload.knobs`, in the renderings where a placement problem is left without a fix. */
export function reachFacts({ violations }: Analysis, probes: Probes): ProbedFacts['workloads'] {
  const known = groupBy(violations, ({ workload }) => workload);
  const open = new Set(violations.filter(isOpen).map(({ rendering }) => rendering));
  const wanted = [...probes].filter(([rendering, { complete }]) => complete && open.has(rendering));
  return new Map(
    wanted.map(([rendering, probed]) => [
      rendering,
      (workload) => ({ knobs: knobsOf(workload, probed, known.get(workload) ?? []) }),
    ]),
  );
}

/** Puts what the probed facts brought on its line. One about a workload counts only beside the problem that it explains. */
export function locateProbed(found: Violation[], { source, violations }: Analysis): Violation[] {
  const problems = groupBy(violations.filter(isOpen), ({ workload }) => workload);
  return found.flatMap((violation) => {
    const { workload, subject } = violation;
    if (subject || !workload)
      return { ...violation, location: subject?.file ? { file: subject.file, line: subject.line } : undefined };
    const open = problems.get(workload)?.filter(({ profile }) => profile === violation.profile) ?? [];
    const cause = open.find(({ path }) => startsWithKeys(path, violation.path)) ?? open[0];
    const place = cause?.origin?.template;
    return cause
      ? {
          ...violation,
          shownBy: cause.shownBy,
          location: place ? { ...place, file: source.files.name(place.file) } : cause.location,
        }
      : [];
  });
}
