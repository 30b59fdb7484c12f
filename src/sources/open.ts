import path from 'node:path';
import type { Settings } from '../model/settings.ts';
import type { OpenSource, Source } from '../model/source.ts';
import { assembleChart } from '../render/helm/assemble.ts';
import { writeContents } from '../render/helm/contents.ts';
import { assertInside } from '../support/confine.ts';
import { codeOf, InputError, messageOf } from '../support/errors.ts';
import { readText } from '../support/files.ts';
import { withScratch } from '../support/scratch.ts';

/** A folder that cannot be listed, or a full disk, fails this source alone. */
async function onDisk<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
    throw new InputError(`Cannot read or copy its files: ${messageOf(error)}. Check that path and its permissions.`);
  }
}

async function textOf(source: Source, settings: Settings): Promise<string | undefined> {
  if (source.path === '-') return settings.stdin;
  if (source.kind !== 'kustomization') return readText(source.path, source.name, settings.limits);
  const { buildKustomization } = await import('../render/kustomize/build.ts');
  return buildKustomization(source, settings);
}

/** Makes a source ready to render for as long as `use` runs. Throws an InputError if it is unsafe or incomplete. */
export async function withOpenSource<Result>(
  source: Source,
  settings: Settings,
  use: (open: OpenSource) => Promise<Result>,
): Promise<Result> {
  if (path.isAbsolute(source.path)) assertInside(source.path, source.root, settings.cwd);
  if (source.kind !== 'chart') return use({ ...source, text: await onDisk(() => textOf(source, settings)) });

  const { contents, needsCopy } = await onDisk(() => assembleChart(source, settings));
  if (!needsCopy) return use({ ...source, folder: source.path, contents });
  return withScratch(async (folder) => {
    await onDisk(() => writeContents(contents, folder));
    return use({ ...source, folder, contents });
  });
}
