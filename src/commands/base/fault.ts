import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Source } from '../../model/source.ts';
import { discover } from '../../sources/discover.ts';
import { withScratch } from '../../support/scratch.ts';
import type { RunContext } from '../run/context.ts';
import type { Head } from './context.ts';

/** For each kind that a program renders, the least source of that kind: its file, and the file's text. */
const BLANKS: Record<string, [string, string]> = {
  chart: ['Chart.yaml', 'apiVersion: v2\nname: blank\nversion: 1.0.0\n'],
  kustomization: ['kustomization.yaml', 'configMapGenerator: [{name: blank}]\n'],
};

/**
 * Tells whether a source that failed is itself to blame. A missing Helm, a wrong option or a broken policy fails the
 * base as well, and must not pass for an old fault of the source.
 */
export function faultFinder({ context, checkSources }: Head): (source: Source) => Promise<boolean> {
  const bare: RunContext = {
    ...context,
    settings: { ...context.settings, policies: [], fixes: false, onProgress: undefined },
    policy: async () => ({ ...(await context.policy()), custom: [] }),
  };
  const anyFails = async (sources: Source[]) =>
    (await checkSources(sources, bare)).some(({ failures }) => failures.length > 0);
  const everyOneFails = memoize(async (kind: string) => {
    const [name, text] = BLANKS[kind] ?? [];
    if (name === undefined || text === undefined) return false;
    return withScratch(async (folder) => {
      writeFileSync(path.join(folder, name), text);
      const { sources, failures } = await discover({ ...bare.settings, paths: [folder], archTables: [] });
      return failures.length > 0 || anyFails(sources);
    });
  });
  return async (source) =>
    !(await everyOneFails(source.kind)) && (context.settings.policies.length === 0 || anyFails([source]));
}
