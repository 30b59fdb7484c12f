// What an Application's Kustomize source does to its folder's kustomization.
import { mapValues } from 'es-toolkit';
import type { Overlay } from '../../../model/release.ts';
import { asList, asMapping, asText, type Mapping } from '../../../support/data.ts';
import type { Files } from '../../../support/files.ts';
import type { Field } from '../../declared/field.ts';
import { componentsOf, extended, namingOf, ownKustomization } from '../../declared/overlay.ts';
import { withBuildVariables } from './source.ts';

/** As `kustomize edit set image` reads it. */
function imageOverride(text: string): Mapping {
  const [, old, name = '', newTag, digest] = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return { name: old ?? name, newName: old && name, newTag, digest };
}

/** A part that is `*` keeps what the kustomization has. */
const keepingStars = (old: Mapping, given: Mapping) =>
  mapValues(given, (value, key) => (value === '*' ? old[key] : value));

export function overlayOf(source: Field, folder: string, files: Files): Overlay {
  const settings = source.at('kustomize');
  const own = ownKustomization(folder, files);
  if (!own) throw source.at('path').fault(`${files.name(folder)} holds no kustomization. Correct the path.`);
  const filled = (key: string) => mapValues(settings.mapping(key), (text) => withBuildVariables(asText(text), source));
  const labels = {
    pairs: filled('commonLabels'),
    includeSelectors: !settings.isOn('labelWithoutSelector'),
    includeTemplates: settings.isOn('labelIncludeTemplates'),
  };
  const annotations = settings.isOn('commonAnnotationsEnvsubst')
    ? filled('commonAnnotations')
    : settings.mapping('commonAnnotations');
  const images = settings.texts('images').map((text) => imageOverride(withBuildVariables(text, source)));
  const replicas = settings
    .items('replicas')
    .map((one) => ({ name: one.text('name'), count: Number(one.text('count')) }));
  const kustomization = {
    ...own,
    ...namingOf(settings, 'namespace'),
    ...(settings.has('commonAnnotations') && {
      commonAnnotations: { ...asMapping(own.commonAnnotations), ...annotations },
    }),
    ...extended(own, 'labels', settings.has('commonLabels') ? [labels] : []),
    ...extended(own, 'images', images, keepingStars),
    ...extended(own, 'replicas', replicas, (_, given) => given),
    ...extended(own, 'patches', asList(settings.at('patches').value)),
    ...extended(own, 'components', componentsOf(settings, folder, files)),
  };
  return { kustomization, writers: () => settings.writers(), location: () => source.location() };
}
