import path from 'node:path';
import { memoize } from 'es-toolkit';
import { perRun } from '../../../support/limits.ts';
import { displayPath } from '../../../support/paths.ts';
import type { GitTree } from '../../declared/checkout.ts';
import { compilePatterns } from '../../search/walk.ts';

/** The YAML that Flux leaves out of a git source that has no patterns of its own. */
const BY_DEFAULT = [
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

/** Unlike git, Flux lets a later pattern bring back a file from a folder that an earlier one left out. */
function rulesOf(folder: string, text: string) {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
  return lines.map((line) => {
    const { matcher } = compilePatterns(folder, line.replace(/^!/, ''));
    return { keeps: line.startsWith('!'), matches: (file: string) => matcher.ignores(displayPath(folder, file)) };
  });
}

/** A matcher remembers its answers, and each fix that is tried asks again. */
const defaultRulesAt = perRun(() => memoize((root: string) => rulesOf(root, BY_DEFAULT.join('\n'))));

/** Tells whether Flux leaves a file out: by default, by a .sourceignore above it, or by the source's `ignore`. */
export function sourceIgnore({ files }: GitTree, patterns: string): (file: string) => boolean {
  const { root } = files;
  const rulesIn = memoize((folder: string): ReturnType<typeof rulesOf> => {
    const file = path.join(folder, '.sourceignore');
    return [
      ...(folder === root || folder === path.dirname(folder) ? [] : rulesIn(path.dirname(folder))),
      ...(files.isFile(file) ? rulesOf(folder, files.text(file)) : []),
    ];
  });
  const [own, defaults] = [rulesOf(root, patterns), defaultRulesAt(files.limits)(root)];
  return (file) => {
    const rules = [...rulesIn(path.dirname(file)), ...own];
    return (rules.length > 0 ? rules : defaults).findLast(({ matches }) => matches(file))?.keeps === false;
  };
}
