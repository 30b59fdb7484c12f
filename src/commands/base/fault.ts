import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Context } from '../../model/analysis.ts';
import type { Source } from '../../model/source.ts';
import { discover } from '../../sources/discover.ts';
import { memoize } from '../../support/data.ts';
import { withScratch } from '../../support/scratch.ts';
import { checkSources } from '../examine.ts';

/** For each kind that a program renders, the least source of that kind: its file, and the file's text. */
const BLANKS: Partial<Record<Source['kind'], [string, string]>> = {
  chart: ['Chart.yaml', 'apiVersion: v2\nname: blank\nversion: 1.0.0\n'],
  kustomization: ['kustomization.yaml', 'configMapGenerator: [{name: blank}]\n'],
};

function withoutCustomPolicies(context: Context): Context {
  return {
    ...context,
    settings: { ...context.settings, policies: [], fixes: false, onProgress: undefined },
    policy: async () => ({ ...(await context.policy()), custom: [] }),
    resultKey: () => Promise.resolve(undefined),
  };
}

async function anyFails(sources: Source[], context: Context): Promise<boolean> {
  return (await checkSources(sources, context)).some(({ failures }) => failures.length > 0);
}

function blankFails([name, text]: [string, string], context: Context): Promise<boolean> {
  return withScratch(async (folder) => {
    writeFileSync(path.join(folder, name), text);
    const { sources, failures } = await discover({ ...context.settings, paths: [folder], archTables: [] });
    return failures.length > 0 || anyFails(sources, context);
  });
}

/**
 * Tells whether a source that failed is itself to blame. A missing Helm, a wrong option or a broken policy fails the
 * base as well, and must not pass for an old fault of the source.
 */
export function faultFinder(context: Context): (source: Source) => Promise<boolean> {
  const bare = withoutCustomPolicies(context);
  const everyOneFails = memoize(async (kind: Source['kind']) => {
    const blank = BLANKS[kind];
    return blank !== undefined && blankFails(blank, bare);
  });
  return async (source) => {
    if (await everyOneFails(source.kind)) return false;
    return context.settings.policies.length === 0 || anyFails([source], bare);
  };
}
