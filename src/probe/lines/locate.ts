import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../analysis/context.ts';
import type { Explained, Violation } from '../../model/analysis.ts';
import type { Location } from '../../model/api.ts';
import { wholeObject } from '../../model/object.ts';
import type { KustomizationRelease, OpenSource } from '../../model/release.ts';
import { historyFinder, type ResourceHistory } from '../../render/kustomize/history.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { shapeSetter } from '../../render/kustomize/setters.ts';
import { groupBy, type KeyPath, type Mapping } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import type { Place } from '../../support/errors.ts';
import { isScalar } from '../../support/keys.ts';
import { displayPath, isInside } from '../../support/paths.ts';
import { documentOf, type YamlFile } from '../../support/yaml/place.ts';
import { APP_VERSION_HINT, tagsFromAppVersion } from './app-version.ts';
import { locateFields } from './chart.ts';
import { type Located, renderedField, type Target } from './field.ts';

function nearestInResource({ resource }: ResourceHistory, object: Mapping, path: KeyPath): Place | undefined {
  for (let depth = path.length; depth > 0; depth--) {
    const statement = shapeSetter(resource)(object, path.slice(0, depth));
    if (statement && !isScalar(statement.value)) return statement.at.place();
  }
  return resource.place();
}

/** The last change that gave the field the value that was built; else the resource. */
function locateField(history: ResourceHistory, target: Target): Located {
  const object = wholeObject(target.rendered);
  const { path, value } = renderedField(target);
  const original = shapeSetter(history.resource)(object, path);
  const changes = history.changes.toReversed().flatMap((setter) => setter(object, path) ?? []);
  const isBuilt = (statement?: { value: unknown }) => isDeepStrictEqual(statement?.value, value);
  // A list or mapping that several of them add to is the resource's, if it has it.
  const change = changes.find(isBuilt) ?? (original || isScalar(value) ? undefined : changes[0]);
  const nearest = () => nearestInResource(history, object, path);
  if (!change) return { place: original && isBuilt(original) ? original.at.place() : nearest() };
  const applied = nearest();
  return { place: change.at.place(), related: applied && [{ ...applied, message: 'applied to this' }] };
}

type Locations = Map<Violation, Located>;

/** Each document is parsed once, and dropped before the next. */
function locateInManifest(violations: Violation[], file: YamlFile = { text: '' }): Locations {
  const located: Locations = new Map();
  const byDocument = groupBy(
    violations,
    ({ resource }) => `${resource?.rendered.file?.path}:${resource?.rendered.line}`,
  );
  for (const own of byDocument.values()) {
    const top = own[0].resource && documentOf(own[0].resource.rendered.file ?? file, own[0].resource.rendered);
    for (const violation of own) {
      const keys = [...(violation.resource?.rendered.pathInDocument ?? []), ...violation.path];
      located.set(violation, { place: top?.at(...keys).place() });
    }
  }
  return located;
}

/** An object with no history gets the kustomization, without a line. */
function locateInKustomization(release: KustomizationRelease, violations: Violation[]): Locations {
  const file = kustomizationIn(release.folder);
  const historyOf = historyFinder(release);
  const located: Locations = new Map();
  for (const violation of violations) {
    if (!violation.resource) continue;
    const target = { rendered: violation.resource.rendered, path: violation.path };
    const history = historyOf((target.rendered.built ?? target.rendered).reference);
    located.set(violation, history ? locateField(history, target) : { place: file ? { file } : undefined });
  }
  return located;
}

/** A file of a chart's crds/ is no template, so it needs no probe. */
const isInCrds = ({ rendering, resource }: Violation) =>
  rendering?.release.kind === 'chart' && resource?.rendered.file?.path !== undefined;

async function locateInSource(violations: Violation[], context: Context): Promise<Locations> {
  const byRelease = [...groupBy(violations, ({ rendering }) => rendering?.release)];
  const inFiles = byRelease.flatMap(([release, own]) => {
    if (release?.kind === 'kustomization') return [...locateInKustomization(release, own)];
    if (release?.kind === 'manifest') return [...locateInManifest(own, release.file)];
    return [...locateInManifest(own.filter(isInCrds))];
  });
  const rendered = violations.filter((violation) => !isInCrds(violation));
  return new Map([...inFiles, ...(await locateFields(rendered, context))]);
}

/** Whoever deploys a chart edits the release, so a line of the chart itself is only related. */
function inDeclaration(located: Located, { rendering, resource, path: keys }: Violation, cwd: string): Located {
  const release = rendering?.release;
  const { place, related = [] } = located;
  if (!release?.controller || (release.kind !== 'chart' && place)) return located;
  const given = release.kind === 'chart' ? release.values().layers.filter(({ role }) => role === 'user') : [];
  const isInChart =
    release.kind === 'chart' && place && release.chart.home !== undefined && isInside(release.chart.home, place.file);
  const isUsers = place && (!isInChart || given.some(({ at }) => at?.file === place.file));
  const declaration = release.controller.location();
  const fallback =
    given.findLast(({ at }) => at?.file)?.at?.place() ??
    (declaration && { ...declaration, file: path.resolve(cwd, declaration.file) });
  const own = resource?.rendered.patchedAt?.(keys) ?? (isUsers ? place : fallback);
  // A declaration that a chart generates has no line to offer.
  return own && own !== place && (own.line !== undefined || !isInChart)
    ? { ...located, place: own, related: [...(place ? [{ ...place, message: 'in the chart' }] : []), ...related] }
    : located;
}

/** A finding about a source may name its own file and line. */
function subjectPlace({ subject, evidence }: Violation, source: OpenSource, cwd: string): Place | undefined {
  if (subject?.file === undefined || (evidence === undefined && !path.isAbsolute(source.path))) return undefined;
  return { file: path.resolve(cwd, subject.file), line: subject.line };
}

/** Gives each violation that `isSought` the line to edit. A failed probe costs only the line. */
export async function locate(
  violations: Violation[],
  source: OpenSource,
  context: Context,
  isSought?: (own: Violation) => boolean,
) {
  const { settings } = context;
  const sought = isSought ? violations.filter(isSought) : violations;
  const [located, appVersions] = await Promise.all([
    orElse<Locations>('lines', new Map(), () => locateInSource(sought, context)),
    settings.traceValues ? tagsFromAppVersion(sought, context) : undefined,
  ]);
  const display = ({ file, line }: Place): Location => ({
    file: displayPath(settings.cwd, file),
    ...(line && { line }),
  });

  return violations.map((violation): Explained => {
    const own = inDeclaration(located.get(violation) ?? {}, violation, settings.cwd);
    const template = violation.inTemplate ? own.origin?.template : undefined;
    const { place: found, related = [], origin } = template ? { origin: own.origin, place: template } : own;
    const appVersion = appVersions?.get(violation);
    const place = subjectPlace(violation, source, settings.cwd) ?? appVersion ?? found;
    const image = appVersion && found ? [{ ...found, message: 'the image is named here' }] : [];
    return {
      ...violation,
      details: appVersion ? [...violation.details, APP_VERSION_HINT] : violation.details,
      location: place && display(place),
      related: [
        ...[...image, ...related].map(({ message, ...other }) => ({ ...display(other), message })),
        ...(violation.related ?? []),
      ],
      origin,
    };
  });
}
