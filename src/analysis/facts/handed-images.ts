// Images that a release names outside its containers, for something else to start.
import { uniqBy } from 'es-toolkit';
import { type RenderedRelease, workloadsIn } from '../../model/analysis.ts';
import { labelsAt, qualifiedKindOf } from '../../model/fields.ts';
import { canonicalName, parseReference, repositoryOf, TAGGED } from '../../model/image.ts';
import { objectName, wholeObject } from '../../model/object.ts';
import type { HandedImage } from '../../model/policy-input.ts';
import { allImagesOf, isTestHook, type Resource, type SpawnedPod, type Workload } from '../../model/workload.ts';
import type { KeyPath } from '../../support/data.ts';
import { commandLineOf, containersOf, environmentOf } from '../workloads/containers.ts';
import { PICTURE } from '../workloads/mentions.ts';

type Found = Pick<HandedImage, 'reference' | 'setting' | 'path'>;

const WORD = /[\w./:@-]+/g;
const IMAGE_KEY = /image(?:s|[_-]?name|[_-]?repository)?:?$/i;
const HAS_HOST = /^(?:[a-z\d-]+(?:\.[a-z\d-]+)+|localhost)(?::\d+)?\//;
/** Labels, taints and source files are spelled much like images. */
const LOOKALIKE = /^(?:[\w.-]*kubernetes\.io|github\.com)\/|\/gpu:/;
const VERSION = /[:@](?:[^/]*\d[^/]*|latest|stable|main|master|edge)$/;

function isImage(word: string, key: string): boolean {
  const isKeyed = IMAGE_KEY.test(key) && (TAGGED.test(word) || word.includes('/'));
  const isEvident = HAS_HOST.test(word) && !LOOKALIKE.test(word) && VERSION.test(word);
  return (isKeyed || isEvident) && !PICTURE.test(word) && parseReference(word) !== undefined;
}

/** The images in a text of any format. `key` is what the text is the value of. */
function imagesInText(text: string, key: string): { reference: string; key: string }[] {
  const images = [];
  let before = key;
  for (const [word] of text.replace(/^[ \t]*#.*/gm, '').matchAll(WORD)) {
    if (/[/:]/.test(word) && word.length < 1024 && isImage(word, before)) images.push({ reference: word, key: before });
    if (/\w/.test(word)) before = word.slice(-64);
  }
  return images;
}

function inConfigMap({ rendered }: Resource): Found[] {
  // Most ConfigMaps need not be parsed at all.
  if (qualifiedKindOf(rendered.reference) !== 'ConfigMap' || imagesInText(rendered.text, '').length === 0) return [];
  return Object.entries(labelsAt(wholeObject(rendered), ['data'])).flatMap(([setting, text]) =>
    imagesInText(text, setting).map(({ reference }) => ({ reference, setting, path: ['data', setting] })),
  );
}

function inContainers(workload: Workload): Found[] {
  const found = (path: KeyPath, text: string, key: string, name?: string) =>
    imagesInText(text, key).map((image) => ({
      reference: image.reference,
      setting: name ?? (image.key.startsWith('-') ? image.key : 'the command'),
      path,
    }));
  return containersOf(workload).flatMap((container) => {
    const environment = environmentOf(container, workload.namespace, () => ({}));
    const words = commandLineOf(container, environment);
    return [
      ...[...environment].flatMap(([name, { text, path }]) => found(path, text, name, name)),
      ...words.flatMap(({ text, path }, index) => found(path, text, words[index - 1]?.text.slice(-64) ?? '')),
    ];
  });
}

/** No rule speaks of an image that was only guessed to be one, unless its platforms are known. */
const isPassedOver = ({ runs, image }: SpawnedPod) => runs === 'unknown' && image.status !== 'known';

/** A name without a tag is the same as any tag of it. */
function identityOf(reference: string): string {
  const image = parseReference(reference);
  if (!image) return reference;
  return TAGGED.test(reference) ? canonicalName(image) : repositoryOf(image);
}

/** Each once, with the object that names it first. */
export function handedImagesOf(renderings: RenderedRelease[]) {
  const holders = renderings.flatMap((rendering) =>
    rendering.resources.filter(({ hook }) => !isTestHook(hook)).map((resource) => ({ rendering, resource })),
  );
  const workloads = workloadsIn(renderings);
  const accountedFor = new Set(
    workloads.flatMap(allImagesOf).flatMap(({ reference, repository = '' }) => [identityOf(reference), repository]),
  );
  const running = new Set(workloads.flatMap(({ images }) => images.map(({ reference }) => identityOf(reference))));
  const all = holders.flatMap((holder) => {
    const { workloads: own, rendered } = holder.resource;
    const unfollowed = [...inConfigMap(holder.resource), ...own.flatMap(inContainers)].filter(
      ({ reference }) => !accountedFor.has(identityOf(reference)),
    );
    const sought = own
      .flatMap(({ spawned }) => spawned.filter(isPassedOver))
      .filter(({ image }) => !running.has(identityOf(image.reference)))
      .map(({ image: { reference, path }, setting = 'a setting' }) => ({ reference, setting, path, wasSought: true }));
    const object = objectName(rendered.reference);
    return [...unfollowed, ...sought].map((found) => ({ holder, image: { ...found, object } satisfies HandedImage }));
  });
  return uniqBy(all, ({ image }) => identityOf(image.reference));
}
