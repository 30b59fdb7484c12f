import type { Release } from '../../model/release.ts';
import type { ImagePiece } from '../../model/release-data.ts';
import { valueIn } from '../../render/helm/values.ts';
import { asText, distinct, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { leavesOf } from '../../support/keys.ts';

const NAME_KEY = /(?:image(?:[_-]?name)?|repository|repo|registry|hub)$/i;
const TAG_KEY = /(?:tag|digest)$|^(?:app|image)?[_-]?version$/i;
const PLACE_KEY = /(?:registry|hub)$/i;
const WHOLE_IMAGE = /\/[^/]+[:@][^/]+$/;

function namesImage(path: KeyPath): boolean {
  const [parent, key] = [String(path.at(-2)), String(path.at(-1))];
  return NAME_KEY.test(key) || (key === 'name' && /image$/i.test(parent));
}

/** The repository beside a tag or a registry, which tells whose it is. */
function repositoryBeside(path: KeyPath, merged: Mapping): ImagePiece[] {
  const parent = path.slice(0, -1);
  const beside = valueAt(merged, parent);
  const names = Object.entries(isMapping(beside) ? beside : {}).flatMap(([key, value]) =>
    namesImage([...parent, key]) && !PLACE_KEY.test(key) && asText(value) ? { name: asText(value) } : [],
  );
  return names.length === 1 ? names : [];
}

function piecesFrom(path: KeyPath, text: string, merged: Mapping): ImagePiece[][] {
  const key = String(path.at(-1));
  if (PLACE_KEY.test(key)) return [[{ name: text }, ...repositoryBeside(path, merged)]];
  if (namesImage(path)) return [[{ name: text }]];
  if (TAG_KEY.test(key)) {
    const repository = repositoryBeside(path, merged);
    // Many things have a version 1.
    return repository.length > 0 || !/version$/i.test(key) || text.includes('.')
      ? [[{ tag: text }, ...repository]]
      : [];
  }
  const words = text.match(/[\w./:@-]+/g) ?? [];
  return words.filter((word) => word.length < 1024 && WHOLE_IMAGE.test(word)).map((name) => [{ name }]);
}

/** The images that a scenario's ci/ file names, each as the pieces that it must have. */
export function ciImagesOf(release: Release): ImagePiece[][] {
  if (release.kind !== 'chart' || !release.given.some(({ role }) => role === 'ci')) return [];
  const { layers, merged } = release.values();
  const isDefault = (path: KeyPath, text: string) =>
    layers.some((layer) => layer.role === 'defaults' && asText(valueIn(layer, path)) === text);
  return distinct(
    layers
      .flatMap(({ role, values }) => (role === 'ci' ? leavesOf(values) : []))
      .filter(({ path, value }) => asText(value) && !isDefault(path, asText(value)))
      .flatMap(({ path, value }) => piecesFrom(path, asText(value), merged)),
  );
}
