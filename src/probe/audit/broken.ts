// Puts what breaks a chart, a placement value or a switch, on its template line.
import nodePath from 'node:path';
import { sortBy, uniq } from 'es-toolkit';
import type { Audited } from '../../model/analysis.ts';
import { findTemplate, pathInChart } from '../../model/chart.ts';
import { objectName } from '../../model/object.ts';
import type { BrokenSwitchFact, BrokenValue, IgnoredValue } from '../../model/policy-input.ts';
import { mayBeReached, placeOfSite } from '../../render/helm/outline/outline.ts';
import { placeOfDefault } from '../../render/helm/values.ts';
import { distinct } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { dotted } from '../../support/keys.ts';
import { turnsOn } from '../explore/broken.ts';
import { nameOf, variantFrom } from '../explore/changes.ts';
import type { Start } from '../explore/search.ts';
import { findTemplateLines } from '../lines/template-lines.ts';
import { releaseOfInstall } from '../placement/installs.ts';
import { printsOf } from '../placement/prints.ts';
import type { Sampler } from '../placement/sampler.ts';
import { readable, sampledIn } from '../placement/samples.ts';
import { chartProbe } from '../render/runner.ts';
import { type EvidenceList, shownWith } from './evidence.ts';
import type { ConfirmedFault } from './faults.ts';

const LINES_OF_A_BLOCK = 8;

/** Helm's words without the names of the templates that it passed through. */
export function shortCause(cause: string): string {
  const words = cause.replace(/\s+/g, ' ');
  return (
    /^YAML parse error on [^:]+: (?:error converting YAML to JSON: )?(?:yaml: )?(?:line \d+: )?(.*)/.exec(words)?.[1] ??
    words.slice(words.lastIndexOf(' at <') + 1).slice(0, 300)
  );
}

/** The line that prints the value. Where several do, a render with markers tells which one went wrong. */
async function placeOfFault(fault: ConfirmedFault, { pods, trials }: Sampler): Promise<Place | undefined> {
  const { value, install, template, rendering, resource, path, location } = fault;
  const { file } = findTemplate(install.release.chart, template);
  if (location?.line) return { ...location, file: nodePath.resolve(trials.context.settings.cwd, location.file) };
  const values = sampledIn(install, [value, ...fault.beside]);
  const prints = pods.filter((pod) => pod.template.id === template).flatMap((pod) => printsOf(pod, value));
  const places = distinct(
    prints.filter((print) => mayBeReached(print, values)).flatMap((print) => placeOfSite(print) ?? []),
  );
  const [first] = places;
  const isOneBlock = places.every(
    (own) => own.file === first?.file && Math.abs((own.line ?? 0) - (first.line ?? 0)) < LINES_OF_A_BLOCK,
  );
  if (first && isOneBlock) return first;
  if (fault.how === 'twice' && first) return places.at(-1);
  const whole = file?.path ? { file: file.path } : undefined;
  if (!rendering || !resource || !path) return whole;
  const target = { rendered: resource.rendered, path };
  const lines = await findTemplateLines(chartProbe(rendering, trials.context, [target.rendered]), [target]);
  return lines.get(target)?.place ?? whole;
}

/** Only those in templates of the checkout: a packaged subchart is not its user's to mend. */
export async function locateFaults(faults: ConfirmedFault[], sampler: Sampler, evidence: EvidenceList) {
  const brokenValues: BrokenValue[] = [];
  const overridden: IgnoredValue[] = [];
  for (const fault of faults) {
    const { value, beside, install, template, how, detail, rendering, resource } = fault;
    const { release } = install;
    const offer = placeOfDefault(release, value.path);
    const own = findTemplate(release.chart, template).file?.path;
    if (how === 'schema' ? !offer : !own) continue;
    const place = how === 'schema' ? offer : await placeOfFault(fault, sampler);
    const related = [
      ...evidence.related(own && own !== place?.file ? { file: own } : undefined, 'included from'),
      ...(how === 'schema' ? [] : evidence.offer(release, value.path)),
    ];
    const audited: Audited = {
      field: value.field,
      fault: 'broken',
      valuePath: value.path,
      others: [],
      release: releaseOfInstall(install),
      template,
    };
    const shownBy = shownWith(install, [value, ...beside]);
    const fact = {
      name: dotted(value.path),
      field: value.field,
      object: resource && objectName(resource.rendered.reference),
      ...evidence.location(place),
      evidence: evidence.add({ rendering, resource, related, audited, shownBy }),
    };
    const words = readable(how === 'refused' ? shortCause(detail) : detail);
    const where = { beside: beside.map(({ path }) => dotted(path)), template: template && pathInChart(template) };
    if (how === 'overridden') overridden.push({ ...fact, why: 'repeated', repeated: words });
    else brokenValues.push({ ...fact, ...where, how, detail: words });
  }
  return { brokenValues, overridden };
}

/** Without those that only add to the switches of another. */
export function brokenSwitches({ release, broken }: Start, evidence: EvidenceList): BrokenSwitchFact[] {
  const all = distinct(sortBy(broken, [({ changes }) => changes.length]), ({ switches }) =>
    switches.map(nameOf).sort(),
  );
  const fewest = all.filter((own) => !all.some((other) => other !== own && turnsOn(own.switches, other)));
  return fewest.map(({ switches, changes, refused: { cause, template = '', location } }) => ({
    switches: switches.map(nameOf),
    template: pathInChart(template),
    hides: uniq([template, ...broken.flatMap((own) => (turnsOn(own.switches, { switches }) ? own.hides : []))]).map(
      pathInChart,
    ),
    cause: shortCause(cause),
    ...location,
    evidence: evidence.add({
      shownBy: variantFrom(release, changes),
      related: switches.flatMap(({ path }) => evidence.offer(release, path)),
    }),
  }));
}
