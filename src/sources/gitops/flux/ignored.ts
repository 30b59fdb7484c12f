import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Files } from '../../../support/files.ts';
import { compilePatterns, isIgnored, type Patterns, readGitignore } from '../../search/walk.ts';

/** The YAML that Flux never takes from a git source. */
const ALWAYS = [
  '.git/',
  '.github/',
  '.circleci/',
  '.travis.yml',
  '.gitlab-ci.yml',
  'appveyor.yml',
  '.drone.yml',
  'cloudbuild.yaml',
  'codeship-services.yml',
  'codeship-steps.yml',
  '.goreleaser.yml',
  '.sops.yaml',
  '.flux.yaml',
];

/** Tells whether Flux leaves a file out: by default, or because a .sourceignore above it says so. */
export function sourceIgnore({ root }: Files): (file: string, isFolder: boolean) => boolean {
  const listsIn = memoize((folder: string): Patterns[] => [
    ...(folder === root || folder === path.dirname(folder)
      ? [compilePatterns(root, ALWAYS)]
      : listsIn(path.dirname(folder))),
    ...readGitignore(folder, '.sourceignore'),
  ]);
  return (file, isFolder) => isIgnored(listsIn(path.dirname(file)), file, isFolder);
}
