// The objects of a file, a kustomization or a chart at which the search starts.
import { identity } from 'es-toolkit';
import type { RenderedObject } from '../../model/object.ts';
import type { Release, Scenario } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { readObjects } from '../../render/objects/read.ts';
import { refuseUnknownKinds } from '../../render/objects/slips.ts';
import type { Files } from '../../support/files.ts';
import { readerOfRun } from '../../support/yaml/parse.ts';
import { readYamlFile } from '../../support/yaml/place.ts';
import type { Field } from '../declared/field.ts';
import { withHelmCharts } from '../declared/helm-charts.ts';
import { declaredObjects, renderAlone } from '../declared/objects.ts';
import { fleetBundle, isFleetBundle } from '../declared/other-tools.ts';
import { ownKustomization } from '../declared/overlay.ts';
import { chartReleases } from '../kinds/chart.ts';
import { isHelmfile } from '../search/helmfiles.ts';
import type { FoundPath } from '../search/walk.ts';
import { filledIn } from './flux/kustomization.ts';
import { readHelmfile } from './helmfile/read.ts';

export interface EntryPoint extends Pick<FoundPath, 'kind' | 'path'> {
  /** For a chart: how it is installed. */
  scenario?: Scenario;
  /** Nothing loads it, so nothing says what its variables are. */
  isStray?: boolean;
}

type Finish = (objects: RenderedObject[]) => RenderedObject[];

export function objectsInFile(file: string, files: Files, finish: Finish = identity): Field[] {
  if (isHelmfile(file, files)) return readHelmfile(file, files);
  if (isFleetBundle(file, files)) return [fleetBundle(file, files)];
  const release: Release = { kind: 'manifest', scenario: '', namespace: 'default', file: readYamlFile(file, files) };
  const objects = readObjects(release.file.text, 'default', files.name(file), files.limits, readerOfRun(files.limits));
  return declaredObjects(release, finish(refuseUnknownKinds(objects, files.name(file))), files);
}

async function releasesOf({ path: where, scenario }: EntryPoint, files: Files, settings: Settings): Promise<Release[]> {
  if (scenario) {
    const releases = await chartReleases({ path: where, scenarios: [scenario] }, files, settings);
    return releases.map((own) => ({ ...own, profiles: scenario.profiles }));
  }
  const overlay = { kustomization: ownKustomization(where, files) ?? {}, writers: () => [], location: () => undefined };
  const release = { scenario: 'default', namespace: 'default', folder: where, files, overlay };
  const { releases, unchecked = [] } = await withHelmCharts({ kind: 'kustomization', ...release }, settings);
  if (unchecked[0]) throw unchecked[0];
  return releases;
}

export async function objectsAt(entry: EntryPoint, files: Files, settings: Settings): Promise<Field[]> {
  const unknown = { values: new Map<string, string>(), isOpen: true };
  const finish: Finish = (objects) =>
    objects.flatMap((own) =>
      entry.isStray && own.reference.apiVersion.includes('fluxcd.io/') ? filledIn([own], unknown, files.limits) : own,
    );
  if (entry.kind !== 'chart' && entry.kind !== 'kustomization') return objectsInFile(entry.path, files, finish);
  const rendering = (await releasesOf(entry, files, settings)).map(async (release) =>
    declaredObjects(release, finish(await renderAlone(release, settings)), files),
  );
  return (await Promise.all(rendering)).flat();
}
