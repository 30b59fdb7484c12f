// Tells at a glance whether there are releases to find, so that other repositories are spared the work.

import { readdirSync } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import type { FoundPath } from './walk.ts';

export const DECLARES_RELEASES =
  /(?:kustomize\.toolkit|helm\.toolkit|source\.extensions)\.fluxcd\.io\/v\d|^[ \t-]*"?kind"?: *["']?Application(?:Set)?\b/m;

export const isHelmfile = (file: string) => /(?:^|[\\/])helmfile(?:\.d[\\/][^\\/]+)?\.ya?ml(?:\.gotmpl)?$/.test(file);

export function mayDeclare({ kind, path: where }: FoundPath, files: Files): boolean {
  const matches = (file: string) => orNothing(() => DECLARES_RELEASES.test(files.text(file))) ?? false;
  if (kind === 'file' || kind === 'part') return isHelmfile(where) || matches(where);
  const templates = path.join(where, 'templates');
  const names = kind === 'chart' ? orNothing(() => readdirSync(templates, { recursive: true, encoding: 'utf8' })) : [];
  return names?.some((name) => /\.(?:ya?ml|tpl)$/.test(name) && matches(path.join(templates, name))) ?? false;
}
