import { textAt } from '../../model/fields.ts';
import { DIGEST, parseReference, TAGGED } from '../../model/image.ts';
import type { ImageUse, Resource, Workload } from '../../model/workload.ts';
import type { KeyPath } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { commandLineOf, type ConfigMaps, containersOf, environmentOf, type Sourced } from './containers.ts';

/** A flag or environment variable whose value may be an image. */
export interface ImageMention {
  setting: string;
  image: ImageUse;
}

const CONVENTION = /^--?[\w.-]+-image(?:-name|-repository|-repo)?$|_IMAGE(?:_NAME|_REPOSITORY|_REPO)?$|^RELATED_IMAGE_/;
export const PICTURE = /\.(?:png|jpe?g|gif|svg|webp|ico)$/i;

// What follows the stem in the settings over which one image may be split.
const NAME_ENDING = /_IMAGE(?:_NAME|_REPOSITORY|_REPO)?$/;
const TAG_ENDING = /(?:_IMAGE)?_TAG$|_IMAGE_VERSION$/;
const REGISTRY_ENDING = /(?:_IMAGE)?_REGISTRY(?:_NAME|_URL|_HOST)?$/;
const ANY_IMAGES_REGISTRY = /^(?:_DEFAULT|_GLOBAL)?_IMAGE_REGISTRY$/;

/** Each flag with its value, written as one word or two, in a list of arguments or in a script. */
function flagsIn(commandLine: Sourced[]): [string, Sourced][] {
  const words = commandLine.flatMap(({ text, path }) =>
    (text.replace(/["'\\]/g, '').match(/\S+/g) ?? []).map((word) => ({ text: word, path })),
  );
  return words.flatMap(({ text, path }, index): [string, Sourced][] => {
    const [, flag, inline] = /^(--?[\w.-]+)(?:=(.*))?$/.exec(text) ?? [];
    const value = inline === undefined ? words[index + 1] : { text: inline, path };
    return flag && value ? [[flag, value]] : [];
  });
}

/** --worker-image and WORKER_IMAGE are both _WORKER_IMAGE. */
const spelledAlike = (setting: string) => `_${setting.replace(/^-+/, '').replace(/[.-]/g, '_').toUpperCase()}`;

/** The registry with the same stem, else one that is shared: PRESET_REGISTRY_NAME serves PRESET_RAG_IMAGE_NAME. */
function registryFor(stem: string, settings: [string, string][]): string | undefined {
  const candidates = settings.flatMap(([setting, text]) => {
    const own = ANY_IMAGES_REGISTRY.test(setting) ? '' : setting.replace(REGISTRY_ENDING, '') || setting;
    const registry = text.replace(/\/$/, '');
    const serves = `${stem}_`.startsWith(`${own}_`) && REGISTRY_ENDING.test(setting);
    return serves && parseReference(`${registry}/image`) ? { own, registry } : [];
  });
  return candidates.sort((a, b) => b.own.length - a.own.length)[0]?.registry;
}

/** WORKER_IMAGE_NAME may leave its tag to WORKER_IMAGE_TAG and its registry to WORKER_REGISTRY_NAME; so may a flag. */
function withPartsBeside(name: string, setting: string, settings: [string, Sourced][]): string {
  const others = settings.map(([other, { text }]): [string, string] => [spelledAlike(other), text]);
  const stem = spelledAlike(setting).replace(NAME_ENDING, '');
  const [, tag] = others.find(([other]) => TAG_ENDING.test(other) && other.replace(TAG_ENDING, '') === stem) ?? [];
  const tagged = tag && !TAGGED.test(name) ? `${name}${DIGEST.test(tag) ? '@' : ':'}${tag}` : name;
  // A switch is no image, and a registry before it would make it look like one.
  const lacksRegistry = !/^(?:localhost|[^/]*[.:][^/]*)\//.test(name) && !/^(?:true|false)$/i.test(name);
  const registry = lacksRegistry ? registryFor(stem, others) : undefined;
  return registry && !name.startsWith(`${registry}/`) ? `${registry}/${tagged}` : tagged;
}

/** The workload's flags and variables that `isWanted` picks and that hold an image reference. */
export function mentionsIn(workload: Workload, configMaps: ConfigMaps, isWanted: (setting: string) => boolean) {
  return containersOf(workload).flatMap((container) => {
    const environment = environmentOf(container, workload.namespace, configMaps);
    const settings = [...flagsIn(commandLineOf(container, environment)), ...environment];
    return settings
      .filter(([setting]) => isWanted(setting))
      .flatMap(([setting, { text, path }]): ImageMention[] => {
        const reference = withPartsBeside(text, setting, settings);
        return parseReference(reference) ? [{ setting, image: { reference, container: container.name, path } }] : [];
      });
  });
}

export const followsConvention = (setting: string) => CONVENTION.test(setting);

/** `true` and `logo.png` are references too, and a base image or a repository is given its tag later. */
export function isEvidentlyImage({ setting, image: { reference } }: ImageMention): boolean {
  const isComplete = TAGGED.test(reference);
  return (
    !PICTURE.test(reference) &&
    (isComplete || (reference.includes('/') && !/base[_-]image|repo(?:sitory)?$/i.test(setting)))
  );
}

/** The proxy image that this object gives Istio's injector, if it is that ConfigMap. */
export function istioProxyImage({ rendered: { reference } }: Resource, configMaps: ConfigMaps): string | undefined {
  if (!reference.name.startsWith('istio-sidecar-injector')) return undefined;
  const values = orNothing((): unknown => JSON.parse(configMaps(reference.namespace, reference.name).values ?? ''));
  const global = (...path: KeyPath) => textAt(values, ['global', ...path]);
  const name = global('proxy', 'image') ?? 'proxyv2';
  if (name.includes('/')) return name;
  const [hub, tag, variant] = [global('hub'), global('tag'), global('variant')];
  return hub && tag && `${hub}/${name}:${variant ? `${tag}-${variant}` : tag}`;
}
