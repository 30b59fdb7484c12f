import { textAt } from '../../model/fields.ts';
import { parseReference } from '../../model/image.ts';
import type { ImageUse, Resource, Workload } from '../../model/workload.ts';
import type { KeyPath } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { commandLineOf, type ConfigMaps, containersOf, environmentOf, type Sourced } from './containers.ts';

/** A flag or environment variable whose value may be an image. */
export interface Mention {
  setting: string;
  image: ImageUse;
}

const CONVENTION = /^--?[\w.-]+-image$|_IMAGE(?:_NAME)?$|^RELATED_IMAGE_/;
const TAGGED = /[:@][^/]+$/;
const TAG_SETTING = /[_-]tag$/i;
const PICTURE = /\.(?:png|jpe?g|gif|svg|webp|ico)$/i;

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

/** WORKER_IMAGE_NAME may leave its tag to WORKER_IMAGE_TAG, and --worker-image to --worker-image-tag. */
function withTagBeside(name: string, setting: string, settings: [string, Sourced][]): string {
  if (TAGGED.test(name)) return name;
  const stem = (own: string) => own.replace(/[_-]image(?:_name)?$/i, '');
  const [, tag] =
    settings.find(([other]) => TAG_SETTING.test(other) && stem(other.replace(TAG_SETTING, '')) === stem(setting)) ?? [];
  return tag ? `${name}:${tag.text}` : name;
}

/** The workload's flags and variables that `isWanted` picks and that hold an image reference. */
export function mentionsIn(workload: Workload, configMaps: ConfigMaps, isWanted: (setting: string) => boolean) {
  return containersOf(workload).flatMap((container) => {
    const environment = environmentOf(container, workload.namespace, configMaps);
    const settings = [...flagsIn(commandLineOf(container, environment)), ...environment];
    return settings
      .filter(([setting]) => isWanted(setting))
      .flatMap(([setting, { text, path }]): Mention[] => {
        const reference = withTagBeside(text, setting, settings);
        return parseReference(reference) ? [{ setting, image: { reference, container: container.name, path } }] : [];
      });
  });
}

export function followsConvention(setting: string): boolean {
  return CONVENTION.test(setting);
}

/** `true` and `logo.png` are references too, and a base image is given its tag later. */
export function isEvidentlyImage({ setting, image: { reference } }: Mention): boolean {
  const isComplete = TAGGED.test(reference);
  return !PICTURE.test(reference) && (isComplete || (reference.includes('/') && !/base[_-]image/i.test(setting)));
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
