import type { CheckOptions, Progress } from '../model/api.ts';
import { plainText } from '../report/escape.ts';
import { rendersRun } from '../support/tools/run.ts';
import { countOf } from '../support/words.ts';

export type Work<Result> = (options: CheckOptions) => Promise<Result>;

/** Says at intervals how far `work` has come. The count of renders moves even while one chart is being explored. */
export async function tellingProgress<Result>(
  work: Work<Result>,
  options: CheckOptions,
  everyMs: number,
  tell: (line: string) => void,
) {
  const before = rendersRun();
  let last: Progress | undefined;
  const timer = setInterval(() => {
    const renders = countOf(rendersRun() - before, 'render');
    const source = plainText(last?.source ?? '').replaceAll('\n', ' ');
    tell(last ? `Checked ${last.done} of ${last.total} in ${renders}: ${source}` : `Checking: ${renders} so far`);
  }, everyMs);
  try {
    return await work({ ...options, onProgress: (progress) => (last = progress) });
  } finally {
    clearInterval(timer);
  }
}
