// Turns what a release renders into declared objects, each of which knows where it is written.
import path from 'node:path';
import { findTemplate } from '../../model/chart.ts';
import { placeOfObject, type RenderedObject, wholeObject } from '../../model/object.ts';
import { profilesOf } from '../../model/profile.ts';
import { type KustomizationRelease, type Release, targetOf } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { historyFinder } from '../../render/kustomize/history.ts';
import { buildInputsOf } from '../../render/kustomize/inputs.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { shapeSetter } from '../../render/kustomize/setters.ts';
import { parsedInRun, readerOfRun } from '../../support/yaml/parse.ts';
import { earlyRenders } from '../../render/tools/reuse.ts';
import { render } from '../../render/render.ts';
import { once, valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { Copies } from '../../support/scratch.ts';
import { type DeclaredObject, Field, writtenAt } from './field.ts';

type Provenance = (rendered: RenderedObject) => Pick<DeclaredObject, 'writers' | 'standIn' | 'fileOfKey'>;

/** The files that generators read, the outermost kustomization's first. */
function generatorFiles(release: KustomizationRelease) {
  return buildInputsOf(release).layers.flatMap(({ top, references }) =>
    references.flatMap(({ field, file, at, address }) => {
      if (field !== 'files' || !file || !top) return [];
      const key = at.text() === address ? path.basename(address) : at.text().slice(0, -address.length - 1);
      return { file, key, name: top.text(...at.path.slice(0, 2), 'name') };
    }),
  );
}

function inKustomization(release: KustomizationRelease): Provenance {
  const { folder, files } = release;
  const [historyOf, generated] = [once(() => historyFinder(release)), once(() => generatorFiles(release))];
  const own = kustomizationIn(folder);
  return (rendered) => {
    const built = rendered.built ?? rendered;
    const history = once(() => historyOf()(built.reference));
    const object = wholeObject(built);
    return {
      standIn: own ? { file: files.name(own) } : release.overlay?.location(),
      writers(keys) {
        const { resource, changes = [] } = history() ?? {};
        const setters = resource ? [shapeSetter(resource), ...changes] : [];
        return setters.flatMap((setter) => setter(object, keys)?.at ?? []);
      },
      fileOfKey(key) {
        const data = String(valueAt(object, ['data', key]));
        const text = built.reference.kind === 'Secret' ? Buffer.from(data, 'base64').toString() : data;
        const namesakes = generated().filter((one) => one.key === key && built.reference.name.includes(one.name));
        const longestFirst = namesakes.sort((a, b) => b.name.length - a.name.length);
        return longestFirst.find(({ file }) => files.isFile(file) && files.read(file).toString() === text)?.file;
      },
    };
  };
}

function provenanceOf(release: Release, files: Files): Provenance {
  if (release.kind === 'kustomization') return inKustomization(release);
  return (rendered) => {
    if (release.kind !== 'chart') {
      const file = rendered.file ?? release.file;
      if (!file.path) return { writers: () => [], standIn: release.controller?.location() };
      return { writers: writtenAt(placeOfObject(rendered.built ?? rendered, file, readerOfRun(files.limits))) };
    }
    const { chart, file } = findTemplate(release.chart, rendered.template);
    const template = file?.path ?? (release.controller ? undefined : chart.standIn()?.file);
    return { writers: () => [], standIn: template ? { file: files.name(template) } : release.controller?.location() };
  };
}

export function declaredObjects(release: Release, objects: RenderedObject[], files: Files): Field[] {
  const provenance = provenanceOf(release, files);
  return objects.map(
    (rendered) =>
      new Field({ reference: rendered.reference, object: wholeObject(rendered), rendered, ...provenance(rendered) }),
  );
}

/** Renders a release while the releases are still being found, for its first profile. */
export async function renderAlone(release: Release, settings: Settings): Promise<RenderedObject[]> {
  const copies = new Copies();
  const [profile] = [...profilesOf(release, settings), ...settings.profiles];
  try {
    return profile
      ? await render(release, targetOf(profile), {
          settings,
          copies,
          renders: earlyRenders(settings.limits),
          documents: parsedInRun(settings.limits),
        })
      : [];
  } finally {
    await copies.remove();
  }
}
