import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { examineAll } from '../examine.ts';
import { discover } from '../source/discover.ts';
import type { Source } from '../source/types.ts';
import { memoize } from '../support/data.ts';
import { withScratch } from '../support/scratch.ts';
import type { Run } from '../types.ts';

/** For each kind that a program renders, the least source of that kind: its file, and the file's text. */
const BLANKS: Partial<Record<Source['kind'], [string, string]>> = {
  chart: ['Chart.yaml', 'apiVersion: v2\nname: blank\nversion: 1.0.0\n'],
  kustomization: ['kustomization.yaml', 'configMapGenerator: [{name: blank}]\n'],
};

function withoutCustomPolicies(run: Run): Run {
  return {
    ...run,
    settings: { ...run.settings, policies: [], fixes: false, onProgress: undefined },
    policy: async () => ({ ...(await run.policy()), custom: [] }),
    resultKey: () => Promise.resolve(undefined),
  };
}

async function anyFails(sources: Source[], run: Run): Promise<boolean> {
  return (await examineAll(sources, run)).some(({ failures }) => failures.length > 0);
}

function blankFails([name, text]: [string, string], run: Run): Promise<boolean> {
  return withScratch(async (folder) => {
    writeFileSync(path.join(folder, name), text);
    const { sources, failures } = await discover({ ...run.settings, paths: [folder], archTables: [] });
    return failures.length > 0 || anyFails(sources, run);
  });
}

/**
 * Tells whether a source that failed is itself to blame. A missing Helm, a wrong option or a broken policy fails the
 * base as well, and must not pass for an old fault of the source.
 */
export function blameFinder(run: Run): (source: Source) => Promise<boolean> {
  const bare = withoutCustomPolicies(run);
  const everyOneFails = memoize(async (kind: Source['kind']) => {
    const blank = BLANKS[kind];
    return blank !== undefined && blankFails(blank, bare);
  });
  return async (source) => {
    if (await everyOneFails(source.kind)) return false;
    return run.settings.policies.length === 0 || anyFails([source], bare);
  };
}
