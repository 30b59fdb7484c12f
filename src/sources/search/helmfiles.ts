import { distance } from 'fastest-levenshtein';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';

/** The keys at the top of a helmfile that bear on no release which we check. */
export const OTHER_TOP_KEYS =
  'commonLabels environments helmBinary hooks kustomizeBinary llm lockFilePath missingFileHandler missingFileHandlerConfig templates values';

const TOP_KEYS = [
  ...OTHER_TOP_KEYS.split(' '),
  ...'apiVersions bases chart defaultInherit helmDefaults helmfiles kubeContext kubeVersion namespace'.split(' '),
  // The last three are a release's, and stand here only by a slip.
  ...'releases repositories secrets set setString'.split(' '),
];

export const hasHelmfileName = (file: string) =>
  /(?:^|[\\/])helmfile(?:\.d[\\/][^\\/]+)?\.ya?ml(?:\.gotmpl)?$/.test(file);

/** By its text, since a template does not parse. A chart's values may list releases too, but beside other keys. */
function readsAsHelmfile(text: string): boolean {
  const listsReleases = /^["']?releases?["']? *:/im.test(text) && /[\s{,]["']?(?:chart|inherit|<<)["']? *:/.test(text);
  if (!listsReleases && !/^helmfiles *:/m.test(text)) return false;
  const keys = [...text.matchAll(/^["']?(\w[\w.-]*)["']? *:(?! *&)/gm)].map(([, key = '']) => key);
  return keys.every((key) => TOP_KEYS.some((known) => distance(key.toLowerCase(), known.toLowerCase()) < 2));
}

export function isHelmfile(file: string, files: Files): boolean {
  if (hasHelmfileName(file)) return true;
  return !/helmwave[^\\/]*$/.test(file) && readsAsHelmfile(orNothing(() => files.text(file)) ?? '');
}
