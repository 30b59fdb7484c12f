import type { Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { checkoutReader } from '../../render/helm/checkout.ts';
import { displayPath } from '../../support/paths.ts';
import { placeholderAt } from './placeholders.ts';

/** `{{ name }}`, `${VERSION}`, `<CHARTNAME>` or `%%NAME%%`, before any comment. */
const UNFILLED = /^(?:name|version):[^#]*[{$<%]/;

/** A note if a chart's name or version is yet to be filled in, as in a starter or a project template. */
export function scaffoldNote(folder: string, root: string, settings: Settings): Note | undefined {
  try {
    const { text = '', file = '' } = checkoutReader(folder, root, settings)('Chart.yaml') ?? {};
    const line = text.split('\n').findIndex((written) => UNFILLED.test(written)) + 1;
    return line > 0 ? placeholderAt({ file, line }, displayPath(settings.cwd, folder)) : undefined;
  } catch {
    // Opening the chart reports the fault.
    return undefined;
  }
}
