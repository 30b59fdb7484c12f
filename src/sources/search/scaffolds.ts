import type { Note } from '../../model/api.ts';
import { checkoutReader } from '../../render/helm/metadata.ts';
import type { Files } from '../../support/files.ts';
import { placeholderAt } from './placeholders.ts';

/** `{{ name }}`, `${VERSION}`, `<CHARTNAME>` or `%%NAME%%`, before any comment. */
const UNFILLED = /^(?:name|version):[^#]*[{$<%]/;

/** A note if a chart's name or version is yet to be filled in, as in a starter or a project template. */
export function scaffoldNote(folder: string, files: Files): Note | undefined {
  try {
    const { text = '', name: file = '' } = checkoutReader(folder, files)('Chart.yaml') ?? {};
    const line = text.split('\n').findIndex((written) => UNFILLED.test(written)) + 1;
    return line > 0 ? placeholderAt({ file, line }, files.name(folder)) : undefined;
  } catch {
    // Opening the chart reports the fault.
    return undefined;
  }
}
