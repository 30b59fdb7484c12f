import path from 'node:path';
import type { Location } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { assertInside } from '../../support/confine.ts';
import { isMapping, type KeyPath, valueAt } from '../../support/data.ts';
import { readText, statOf } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import { lineInStream, splitDocuments } from '../../support/yaml/documents.ts';
import { createYamlReader } from '../../support/yaml/parse.ts';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Something that a kustomization loads. */
export interface Reference {
  /** As it is written. */
  address: string;
  /** Absolute. Absent for a URL or a git repository. */
  file?: string;
  /** It configures a transformer or generator, and so may load more. */
  configures: boolean;
  locate: () => Location;
}

const PLUGIN_FIELDS = new Set(['generators', 'transformers', 'validators']);

/** The fields, of a kustomization and of a built-in plugin's configuration, that hold paths. In lower case. */
const PATH_FIELDS = new Set([
  ...PLUGIN_FIELDS,
  ...['resources', 'bases', 'components', 'crds', 'configurations', 'patchesstrategicmerge'],
  ...['path', 'paths', 'files', 'env', 'envs', 'targetfilepath'],
]);

/** The fields whose entries have path fields of their own. */
const NESTING_FIELDS = /^(?:patches|patchesjson6902|replacements|openapi|configmapgenerator|secretgenerator)$/;

const REMOTE = /^(?:git::)?(?:[a-z][a-z\d+.-]+:\/\/|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;

export function kustomizationIn(folder: string): string | undefined {
  if (!statOf(folder)?.isDirectory()) return undefined;
  return KUSTOMIZATION_FILES.map((name) => path.join(folder, name)).find((file) => statOf(file)?.isFile());
}

interface Mention {
  text: string;
  field: string;
  keys: KeyPath;
}

/** Kustomize matches field names in any case. */
function mentionsIn(value: unknown, keys: KeyPath = []): Mention[] {
  if (!isMapping(value)) return [];
  return Object.entries(value).flatMap(([key, entry]) => {
    const field = key.toLowerCase();
    const items: unknown[] = [entry].flat();
    return items.flatMap((item, index): Mention[] => {
      const at = [...keys, key, index].slice(0, Array.isArray(entry) ? undefined : -1);
      if (NESTING_FIELDS.test(field)) return mentionsIn(item, at);
      if (!PATH_FIELDS.has(field) || typeof item !== 'string') return [];
      // A generator's file may be given as KEY=PATH.
      return [{ text: field === 'files' ? item.slice(item.indexOf('=') + 1) : item, field, keys: at }];
    });
  });
}

/** The documents of a kustomization or a plugin's configuration, and what they load relative to `folder`. */
export function readReferences(file: string, folder: string, root: string, { cwd, limits }: Settings) {
  assertInside(file, root, cwd);
  const name = displayPath(cwd, file);
  const read = createYamlReader(limits);
  const isInline = ({ text }: Mention) => /\n|^\s*\{/.test(text);
  const withInlinePlugins = (mention: Mention): Mention[] => {
    if (!isInline(mention)) return [mention];
    if (!PLUGIN_FIELDS.has(mention.field)) return [];
    const inner = splitDocuments(mention.text).flatMap(({ text }) =>
      mentionsInConfiguration(read(text, { file: name })),
    );
    return inner.map((found) => ({ ...found, keys: mention.keys }));
  };

  const documents = splitDocuments(readText(file, name, limits)).map((document) => ({
    ...document,
    value: read(document.text, { file: name, line: document.line }),
  }));
  const references = documents.flatMap((document) =>
    mentionsInConfiguration(document.value)
      .flatMap(withInlinePlugins)
      .map(({ text: address, field, keys }): Reference => ({
        address,
        file: REMOTE.test(address) ? undefined : path.resolve(folder, address),
        configures: PLUGIN_FIELDS.has(field),
        locate: () => ({ file: name, line: lineInStream(document, keys) }),
      })),
  );
  return { references, documents };
}

function mentionsInConfiguration(value: unknown): Mention[] {
  const items = valueAt(value, ['items']);
  return Array.isArray(items) ? items.flatMap(mentionsInConfiguration) : mentionsIn(value);
}
