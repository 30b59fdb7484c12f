import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Failure, Note } from '../api.ts';
import type { Settings } from '../settings/types.ts';
import { displayPath, repositoryRoot } from '../support/paths.ts';
import type { Source } from './types.ts';

export interface Discovery {
  /** In a stable order. An arch table is a source with no scenarios. */
  sources: Source[];
  failures: Failure[];
  notes: Note[];
}

export function discover({ cwd, paths, archTables, helm }: Settings): Promise<Discovery> {
  const scenario = {
    ...helm,
    name: 'default',
    namespace: helm.namespace ?? 'default',
    releaseName: helm.releaseName ?? 'release-name',
    ci: false,
    optional: false,
  };
  const sources = [...paths, ...archTables].map((file): Source => {
    const kind = archTables.includes(file)
      ? 'arch-table'
      : existsSync(path.join(file, 'Chart.yaml'))
        ? 'chart'
        : 'manifest';
    return {
      kind,
      name: displayPath(cwd, file),
      path: file,
      root: repositoryRoot(cwd, file),
      scenarios: kind === 'arch-table' ? [] : [scenario],
    };
  });
  return Promise.resolve({ sources, failures: [], notes: [] });
}
