import path from 'node:path';
import type { Location } from '../api.ts';
import type { Place } from '../chart/types.ts';
import type { Settings } from '../settings/types.ts';
import type { OpenSource } from '../source/types.ts';
import { groupBy } from '../support/data.ts';
import { displayPath } from '../support/paths.ts';
import { lineOfPath, parseYamlTree } from '../support/yaml.ts';
import type { Assessment, Detection, Run } from '../types.ts';
import { orElse } from './attempt.ts';
import type { Located } from './types.ts';

type Locations = Map<Detection, Located>;

/** Each document is parsed once, and dropped before the next. */
function locateInManifest({ source, detections }: Assessment): Locations {
  const located: Locations = new Map();
  for (const [, own] of groupBy(detections, ({ member }) => member?.rendered.line)) {
    const first = own[0].member?.rendered;
    if (!first) continue;
    const document = parseYamlTree(first.text);
    for (const detection of own) {
      const keys = [...(detection.member?.rendered.pathInDocument ?? []), ...detection.path];
      located.set(detection, { place: { file: source.path, line: first.line + lineOfPath(document, keys) - 1 } });
    }
  }
  return located;
}

async function locateInKustomization({ source, detections }: Assessment): Promise<Locations> {
  const locateTarget = (await import('./kustomize/places.ts')).kustomizationLocator(source);
  return new Map(
    detections.flatMap((detection) => {
      const { member, path: keys } = detection;
      return member ? [[detection, locateTarget({ rendered: member.rendered, path: keys })]] : [];
    }),
  );
}

async function locateInSource(assessment: Assessment, settings: Settings): Promise<Locations> {
  const { kind, path: origin } = assessment.source;
  if (kind === 'chart') return (await import('./chart.ts')).locateInChart(assessment, settings);
  if (kind === 'kustomization') return locateInKustomization(assessment);
  return origin === '-' ? new Map() : locateInManifest(assessment);
}

/** A finding about a source may name its own file and line. */
function subjectPlace({ subject }: Detection, source: OpenSource, cwd: string): Place | undefined {
  if (subject?.file === undefined || !path.isAbsolute(source.path)) return undefined;
  return { file: path.resolve(cwd, subject.file), line: subject.line };
}

/** Gives each detection the line to edit. A failed probe costs only the line. */
export async function locate(assessment: Assessment, { settings }: Run): Promise<Assessment> {
  if (assessment.detections.length === 0) return assessment;
  const located = await orElse<Locations>(new Map(), () => locateInSource(assessment, settings));
  const display = ({ file, line }: Place): Location => ({
    file: displayPath(settings.cwd, file),
    ...(line && { line }),
  });

  const detections = assessment.detections.map((detection): Detection => {
    const { place: found, related = [], origin } = located.get(detection) ?? {};
    const place = subjectPlace(detection, assessment.source, settings.cwd) ?? found;
    return {
      ...detection,
      location: place && display(place),
      related: related.map(({ message, ...other }) => ({ ...display(other), message })),
      origin,
    };
  });
  return { ...assessment, detections };
}
