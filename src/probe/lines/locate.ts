import path from 'node:path';
import type { Analysis, Context, Diagnostic } from '../../model/analysis.ts';
import type { Location } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource } from '../../model/source.ts';
import { groupBy } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import type { Place } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { lineOfPath, parseYamlTree } from '../../support/yaml/tree.ts';
import type { Located } from './types.ts';

type Locations = Map<Diagnostic, Located>;

/** Each document is parsed once, and dropped before the next. */
function locateInManifest({ source, diagnostics }: Analysis): Locations {
  const located: Locations = new Map();
  for (const [, own] of groupBy(diagnostics, ({ resource }) => resource?.rendered.line)) {
    const first = own[0].resource?.rendered;
    if (!first) continue;
    const document = parseYamlTree(first.text);
    for (const diagnostic of own) {
      const keys = [...(diagnostic.resource?.rendered.pathInDocument ?? []), ...diagnostic.path];
      located.set(diagnostic, { place: { file: source.path, line: first.line + lineOfPath(document, keys) - 1 } });
    }
  }
  return located;
}

async function locateInKustomization({ source, diagnostics }: Analysis): Promise<Locations> {
  const locateTarget = (await import('./kustomization.ts')).kustomizationLocator(source);
  return new Map(
    diagnostics.flatMap((diagnostic) => {
      const { resource, path: keys } = diagnostic;
      return resource ? [[diagnostic, locateTarget({ rendered: resource.rendered, path: keys })]] : [];
    }),
  );
}

async function locateInSource(analysis: Analysis, settings: Settings): Promise<Locations> {
  const { kind, path: origin } = analysis.source;
  if (kind === 'chart') return (await import('./chart.ts')).locateInChart(analysis, settings);
  if (kind === 'kustomization') return locateInKustomization(analysis);
  return origin === '-' ? new Map() : locateInManifest(analysis);
}

/** A finding about a source may name its own file and line. */
function subjectPlace({ subject }: Diagnostic, source: OpenSource, cwd: string): Place | undefined {
  if (subject?.file === undefined || !path.isAbsolute(source.path)) return undefined;
  return { file: path.resolve(cwd, subject.file), line: subject.line };
}

/** Gives each diagnostic the line to edit. A failed probe costs only the line. */
export async function locate(analysis: Analysis, { settings }: Context): Promise<Analysis> {
  if (analysis.diagnostics.length === 0) return analysis;
  const located = await orElse<Locations>(new Map(), () => locateInSource(analysis, settings));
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
