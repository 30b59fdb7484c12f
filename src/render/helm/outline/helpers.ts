import { memoize } from 'es-toolkit';
import type { ChartFile, ChartTree } from '../../../model/chart.ts';
import { getOrSet } from '../../../support/data.ts';
import { templatesOf } from './actions.ts';
import { type Node, parseTemplate } from './syntax.ts';

const DEFINE = /\{\{-?\s*define\s+["`]([^"`]*)/g;
const INCLUDE = /\b(?:include|template)\s+["`]([^"`]*)/g;

export interface Helper {
  file: ChartFile;
  body: Node[];
  text: string;
}

/** The named templates of a chart and its subcharts, which Helm shares among them. A file is parsed on first use. */
export class Helpers {
  readonly parse = memoize((file: ChartFile) => parseTemplate(file.text()));
  readonly #files = new Map<string, ChartFile>();
  readonly #matches = new Map<RegExp, Map<string, boolean>>();

  constructor({ charts }: ChartTree) {
    // A parent's definition replaces a subchart's.
    for (const [, file] of charts.toReversed().flatMap(templatesOf))
      for (const [, name = ''] of file.text().matchAll(DEFINE)) this.#files.set(name, file);
  }

  get(name: string): Helper | undefined {
    const file = this.#files.get(name);
    const defined = file && this.parse(file).defines.get(name);
    return defined && { file, ...defined };
  }

  /** Whether a text matches, or that of a helper which it includes at any depth. */
  leadsTo(text: string, pattern: RegExp): boolean {
    return pattern.test(text) || [...text.matchAll(INCLUDE)].some(([, name = '']) => this.helperLeadsTo(name, pattern));
  }

  helperLeadsTo(name: string, pattern: RegExp): boolean {
    const known = getOrSet(this.#matches, pattern, () => new Map<string, boolean>());
    // It is false while it is being asked, which ends a helper that includes itself.
    if (!known.has(name)) known.set(name, false).set(name, this.leadsTo(this.get(name)?.text ?? '', pattern));
    return known.get(name) ?? false;
  }
}
