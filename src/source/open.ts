import type { Settings } from '../settings/types.ts';
import { readText } from '../support/files.ts';
import type { OpenSource, Source } from './types.ts';

/** Makes a source ready to render for as long as `use` runs. */
export async function withOpenSource<Result>(
  source: Source,
  settings: Settings,
  use: (open: OpenSource) => Promise<Result>,
): Promise<Result> {
  if (source.kind === 'chart') return use({ ...source, folder: source.path });
  return use({ ...source, text: source.path === '-' ? settings.stdin : readText(source.path, source.name) });
}
