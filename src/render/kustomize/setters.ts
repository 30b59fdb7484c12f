// The things in a kustomization that give fields their values, each as a function from a field to what it says there.
import { isDeepStrictEqual } from 'node:util';
import { isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { YamlPlace } from '../../support/yaml/place.ts';

/** What a setter says that a field is, and where it says so. */
interface Statement {
  value: unknown;
  at: YamlPlace;
}

/** What it says about a field of the built object, if anything. */
export type FieldSetter = (object: Mapping, path: KeyPath) => Statement | undefined;

/** Patches reorder lists, so an item is known by its name or its content. */
function indexOfItem(items: unknown[], built: unknown): number {
  const name = valueAt(built, ['name']);
  return items.findIndex((item) =>
    name === undefined ? isDeepStrictEqual(item, built) : valueAt(item, ['name']) === name,
  );
}

/** A resource or a strategic merge patch: it has the object's own shape. */
export function shapeSetter(written: YamlPlace): (built: unknown, path: KeyPath) => Statement | undefined {
  return (built, path) => {
    let part = written;
    for (const [depth, key] of path.entries()) {
      const item = valueAt(built, path.slice(0, depth + 1));
      part = part.at(Array.isArray(part.value) ? indexOfItem(part.value, item) : key);
    }
    return part.value === undefined ? undefined : { value: part.value, at: part };
  };
}

/** Something that puts `written` at `mount`. Indexes there are not compared, since later changes shift them. */
export function mountSetter(mount: string[], written: YamlPlace): FieldSetter {
  const fits = (token: string, key: string | number | undefined) =>
    token === key || (typeof key === 'number' && /^(-|\d+)$/.test(token));
  return (object, path) =>
    mount.every((token, depth) => fits(token, path[depth]))
      ? shapeSetter(written)(valueAt(object, path.slice(0, mount.length)), path.slice(mount.length))
      : undefined;
}

/** One operation of a JSON patch. */
export function operationSetter(operation: YamlPlace): FieldSetter {
  const tokens = String(operation.at('path').value).split('/').slice(1);
  const mount = tokens.map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
  return operation.at('op').value === 'test' ? () => undefined : mountSetter(mount, operation.at('value'));
}

/** An entry of `images`. */
export function imageSetter(entry: YamlPlace): FieldSetter {
  const fields = isMapping(entry.value) ? entry.value : {};
  const [name, newName, newTag, digest] = ['name', 'newName', 'newTag', 'digest'].map(
    (key) => fields[key] as string | undefined,
  );
  return (object, path) => {
    const value = valueAt(object, path);
    if (path.at(-1) !== 'image' || typeof value !== 'string') return undefined;
    const [, builtName, builtTag, builtDigest] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(value) ?? [];
    const applied =
      builtName === (newName ?? name) && builtTag === (newTag ?? builtTag) && builtDigest === (digest ?? builtDigest);
    const key = ['newName', 'newTag', 'digest'].find((own) => fields[own] !== undefined);
    return applied && key ? { value, at: entry.at(key) } : undefined;
  };
}
