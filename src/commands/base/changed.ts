import path from 'node:path';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/release.ts';
import { gitTopLevel, isInside } from '../../support/paths.ts';
import { filesChangedSince, resolveCommit } from '../../support/tools/git.ts';

/** The checkout that the run is about; in a workflow it may lie below the working directory. */
export function checkoutOf({ cwd, paths }: Settings): string | undefined {
  return [cwd, ...paths.filter((item) => path.isAbsolute(item))].map(gitTopLevel).find(Boolean);
}

function touches(changedFiles: string[], source: Source): boolean {
  const inputs = [source.path, ...source.scenarios.flatMap(({ valueFiles }) => valueFiles)];
  return changedFiles.some((file) => inputs.some((input) => file.startsWith(input) && isInside(input, file)));
}

/** The sources changed since the base, else since HEAD's parent. Registries ration lookups; these go first. */
export async function recentlyChanged(sources: Source[], settings: Settings): Promise<(source: Source) => boolean> {
  const root = settings.offline || sources.length < 2 ? undefined : checkoutOf(settings);
  const changed = root
    ? await filesChangedSince(root, (await resolveCommit(root, settings.base ?? 'HEAD~1')) ?? 'HEAD')
    : [];
  return (source) => touches(changed ?? [], source);
}
