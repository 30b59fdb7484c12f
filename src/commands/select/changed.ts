import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILES } from '../../config/resolve.ts';
import type { Note } from '../../model/api.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { statOf } from '../../support/disk.ts';
import { realPath } from '../../support/paths.ts';
import { filesChangedSince, resolveCommit, trackedFiles, untrackedFiles } from '../../support/tools/git.ts';
import { checkoutOf } from '../base/changed.ts';
import { eachSource } from '../run/context.ts';
import { type Inputs, inputsOfSource } from './inputs.ts';

/** `helm dependency build` makes these from files that git does track. */
const BUILT_DEPENDENCY = /[\\/](?:charts[\\/][^\\/]+\.tgz|(?:Chart|requirements)\.lock)$/;

function withParents(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [file] : [file, ...withParents(parent)];
}

/** Tells whether any of some inputs differs from a commit. Nothing if git cannot say. */
async function differenceFrom(ref: string, root: string): Promise<((inputs: Inputs) => boolean) | undefined> {
  const commit = await resolveCommit(root, ref);
  const [edited, added, tracked] = await Promise.all([
    commit === undefined ? undefined : filesChangedSince(root, commit),
    untrackedFiles(root),
    trackedFiles(root),
  ]);
  if (!edited || tracked.length === 0) return undefined;
  // With links followed, a changed link or submodule is the parent of what is read through it.
  const changed = new Set([...edited, ...added].map(realPath));
  const aboveChanged = new Set([...changed].flatMap(withParents));
  const aboveDeleted = new Set([...changed].filter((file) => !existsSync(file)).flatMap(withParents));
  const known = new Set(tracked);
  // Git cannot vouch for a file that it ignores, or that lies outside the checkout.
  const isUnknown = (file: string) => !known.has(file) && !BUILT_DEPENDENCY.test(file) && !!statOf(file)?.isFile();
  const differs = (file: string) =>
    aboveDeleted.has(file) || withParents(file).some((own) => changed.has(own)) || isUnknown(file);
  return ({ paths, folders }) =>
    paths.map(realPath).some(differs) || folders.map(realPath).some((one) => aboveChanged.has(one) || differs(one));
}

/** What every source reads. A config or a lock that is gone counts too. */
function sharedInputs({ cwd, configFile, images, policyPaths }: Settings): Inputs {
  const configs = configFile ? [configFile] : CONFIG_FILES.map((name) => path.join(cwd, name));
  return { paths: [...configs, images.lockFile], folders: policyPaths };
}

/** The sources whose inputs differ from `ref`. Where that cannot be told, a source counts as changed. */
export async function changedSources(
  sources: Source[],
  ref: string,
  settings: Settings,
): Promise<{ sources: Source[]; notes: Note[] }> {
  if (settings.images.built.length > 0) {
    return { sources, notes: [{ message: 'Any source may use an image that was just built, so all are checked.' }] };
  }
  const root = checkoutOf(settings);
  const differ = root && (await differenceFrom(ref, realPath(root)));
  if (!differ) {
    const message = `The commit ${ref} is not in this checkout, so every source is checked. Fetch it first.`;
    return { sources, notes: [{ message }] };
  }
  if (differ(sharedInputs(settings))) return { sources, notes: [] };

  const isChanged = await eachSource(sources, {}, async (source) => {
    const profileFiles = profilesOfSource(source, settings).flatMap(({ files = [] }) => files);
    if (differ({ paths: profileFiles.map((file) => path.resolve(settings.cwd, file)), folders: [] })) return true;
    const inputs = await inputsOfSource(source, settings);
    return !inputs || differ(inputs);
  });
  return { sources: sources.filter((_, index) => isChanged[index]), notes: [] };
}
