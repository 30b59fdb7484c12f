import path from 'node:path';
import type { Context } from '../../analysis/analyze.ts';
import type { Analysis, Diagnostic } from '../../model/analysis.ts';
import type { Location } from '../../model/api.ts';
import type { KustomizationRelease, ManifestRelease } from '../../model/release.ts';
import type { OpenSource } from '../../model/source.ts';
import { groupBy } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import type { Place } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { documentOf } from '../../support/yaml/place.ts';
import { locateInChart } from './chart.ts';
import { kustomizationLocator } from './kustomization.ts';
import type { Located } from './types.ts';

type Locations = Map<Diagnostic, Located>;

/** Each document is parsed once, and dropped before the next. */
function locateInManifest({ file }: ManifestRelease, diagnostics: Diagnostic[]): Locations {
  const located: Locations = new Map();
  for (const own of groupBy(diagnostics, ({ resource }) => resource?.rendered.line).values()) {
    const top = own[0].resource && documentOf(file, own[0].resource.rendered);
    for (const diagnostic of own) {
      const keys = [...(diagnostic.resource?.rendered.pathInDocument ?? []), ...diagnostic.path];
      located.set(diagnostic, { place: top?.at(...keys).place() });
    }
  }
  return located;
}

function locateInKustomization(release: KustomizationRelease, diagnostics: Diagnostic[]): Locations {
  const locateTarget = kustomizationLocator(release);
  return new Map(
    diagnostics.flatMap((diagnostic) => {
      const { resource, path: keys } = diagnostic;
      return resource ? [[diagnostic, locateTarget({ rendered: resource.rendered, path: keys })]] : [];
    }),
  );
}

function locateInSource(analysis: Analysis, context: Context): Locations | Promise<Locations> {
  const [release] = analysis.source.releases;
  if (release?.kind === 'kustomization') return locateInKustomization(release, analysis.diagnostics);
  return release?.kind === 'manifest'
    ? locateInManifest(release, analysis.diagnostics)
    : locateInChart(analysis, context);
}

/** A finding about a source may name its own file and line. */
function subjectPlace({ subject }: Diagnostic, source: OpenSource, cwd: string): Place | undefined {
  if (subject?.file === undefined || !path.isAbsolute(source.path)) return undefined;
  return { file: path.resolve(cwd, subject.file), line: subject.line };
}

/** Gives each diagnostic the line to edit. A failed probe costs only the line. */
export async function locate(analysis: Analysis, context: Context): Promise<Analysis> {
  const { settings } = context;
  if (analysis.diagnostics.length === 0) return analysis;
  const located = await orElse<Locations>('lines', new Map(), () => locateInSource(analysis, context));
  const display = ({ file, line }: Place): Location => ({
    file: displayPath(settings.cwd, file),
    ...(line && { line }),
  });

  const diagnostics = analysis.diagnostics.map((diagnostic): Diagnostic => {
    const { place: found, related = [], origin } = located.get(diagnostic) ?? {};
    const place = subjectPlace(diagnostic, analysis.source, settings.cwd) ?? found;
    return {
      ...diagnostic,
      location: place && display(place),
      related: related.map(({ message, ...other }) => ({ ...display(other), message })),
      origin,
    };
  });
  return { ...analysis, diagnostics };
}
