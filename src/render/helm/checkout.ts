import path from 'node:path';
import type { Settings } from '../../model/settings.ts';
import { assertInside } from '../../support/confine.ts';
import { readText, statOf } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import { type ChartMetadata, type ChartReader, readMetadata } from './metadata.ts';

/** Reads single files of a chart in the checkout, before it has been opened. */
export function checkoutReader(folder: string, root: string, { cwd, limits }: Settings): ChartReader {
  return (name) => {
    const file = path.join(folder, name);
    if (!statOf(file)?.isFile()) return undefined;
    assertInside(file, root, cwd);
    return { text: readText(file, displayPath(cwd, file), limits), file: displayPath(cwd, file) };
  };
}

/** Nothing if it cannot be read: opening the chart reports why. */
export function peekAtMetadata(folder: string, root: string, settings: Settings): ChartMetadata | undefined {
  try {
    return readMetadata(checkoutReader(folder, root, settings), settings.limits);
  } catch {
    return undefined;
  }
}

export function isLibraryChart(folder: string, root: string, settings: Settings): boolean {
  return peekAtMetadata(folder, root, settings)?.isLibrary ?? false;
}
