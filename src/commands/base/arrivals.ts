// An object that leaves one source may have moved to another, which then lies in a file that has changed.
import path from 'node:path';
import { uniq } from 'es-toolkit';
import { listAt, textAt } from '../../model/fields.ts';
import type { Settings } from '../../model/settings.ts';
import { asText } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { leavesOf } from '../../support/keys.ts';
import { readDocuments } from '../../support/yaml/place.ts';
import type { Base } from './open.ts';

const MOVABLE =
  /^(?:ServiceAccount|ConfigMap|Secret|PersistentVolumeClaim|Service|Namespace|CustomResourceDefinition)$/;
/** These have a controller make a Secret or a ConfigMap. */
const MAKER = /.Secret|Certificate|Bundle/;
const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };

function namesIn(document: unknown): string[] {
  const kind = textAt(document, ['kind']) ?? '';
  if (MOVABLE.test(kind)) return [`${kind}/${textAt(document, ['metadata', 'name'])}`];
  if (MAKER.test(kind)) {
    const names = leavesOf(document).filter((leaf) => /^(?:name|secretName)$/.test(String(leaf.path.at(-1))));
    return names.flatMap(({ value }) => Object.values(GENERATORS).map((made) => `${made}/${asText(value)}`));
  }
  return Object.entries(GENERATORS).flatMap(([key, made]) =>
    listAt(document, [key]).map((entry) => `${made}/${textAt(entry, ['name'])}`),
  );
}

/** What the changed files declare, as `KIND/NAME`, with the files that a changed kustomization lists. */
export function arrivalsSince({ root, changed, untracked }: Base, settings: Settings): string[] {
  const files = new Files(root, settings);
  const documentsIn = (file: string) => {
    const isPlain = /\.ya?ml$/.test(file) && !/[\\/]templates[\\/]/.test(path.relative(root, file));
    return (isPlain && orNothing(() => readDocuments(file, files).map(({ value }) => value))) || [];
  };
  const documents = [...changed, ...untracked].flatMap((file) =>
    documentsIn(file).flatMap((own) => [
      own,
      ...listAt(own, ['resources']).flatMap((listed) => documentsIn(path.resolve(file, '..', asText(listed)))),
    ]),
  );
  return uniq(documents.flatMap(namesIn)).sort();
}
