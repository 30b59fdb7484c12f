import { uniq } from 'es-toolkit';
import type { ProbedFacts } from '../../analysis/reevaluate.ts';
import { isProblem, type Analysis, type Diagnostic } from '../../model/analysis.ts';
import { pathOfField } from '../../model/placement-fields.ts';
import type { PlacementField, Workload } from '../../model/workload.ts';
import { groupBy } from '../../support/data.ts';
import { dotted, startsWithKeys } from '../../support/keys.ts';
import { fieldsAtStake, placementValuesFor } from './reach.ts';
import type { Probed, Probes } from './types.ts';

const isOpen = (diagnostic: Diagnostic) =>
  isProblem(diagnostic) && (!diagnostic.fix || diagnostic.fixInTemplate) && fieldsAtStake(diagnostic).length > 0;

/** Beside the placement values, the values that feed a piece of a field, such as the arch in an affinity. */
function knobsOf(workload: Workload, probed: Probed, diagnostics: Diagnostic[]): Workload['knobs'] {
  const links = diagnostics.flatMap(({ origin }) => origin?.links ?? []);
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
export function reachFacts({ diagnostics }: Analysis, probes: Probes): ProbedFacts['workloads'] {
  const known = groupBy(diagnostics, ({ workload }) => workload);
  const open = new Set(diagnostics.filter(isOpen).map(({ rendering }) => rendering));
  const wanted = [...probes].filter(([rendering, { complete }]) => complete && open.has(rendering));
  return new Map(
    wanted.map(([rendering, probed]) => [
      rendering,
      (workload) => ({ knobs: knobsOf(workload, probed, known.get(workload) ?? []) }),
    ]),
  );
}

/** Puts what the probed facts brought on its line. One about a workload counts only beside the problem that it explains. */
export function locateProbed(found: Diagnostic[], { source, diagnostics }: Analysis): Diagnostic[] {
  const problems = groupBy(diagnostics.filter(isOpen), ({ workload }) => workload);
  return found.flatMap((diagnostic) => {
    const { workload, subject } = diagnostic;
    if (subject || !workload)
      return { ...diagnostic, location: subject?.file ? { file: subject.file, line: subject.line } : undefined };
    const open = problems.get(workload)?.filter(({ profile }) => profile === diagnostic.profile) ?? [];
    const cause = open.find(({ path }) => startsWithKeys(path, diagnostic.path)) ?? open[0];
    const place = cause?.origin?.template;
    return cause
      ? {
          ...diagnostic,
          shownBy: cause.shownBy,
          location: place ? { ...place, file: source.files.name(place.file) } : cause.location,
        }
      : [];
  });
}
