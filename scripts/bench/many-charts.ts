import { appendFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { cleanCharts } from './inputs.ts';
import { archLint, emptyCache, measure, printFigures } from './measure.ts';

export async function benchManyCharts(folders: string[], runs: number, scratch: string): Promise<void> {
  const { all, clean } = await cleanCharts(scratch, folders);
  const [first] = clean;

  // Helm renders what arch-lint does: every scenario of every chart.
  const renders = clean.flatMap(({ name, scenarios }) =>
    scenarios.map(({ ciFile, valueFiles }) =>
      [name, ...[ciFile ?? [], valueFiles].flat().flatMap((file) => ['-f', file])].map((word) => `"${word}"`).join(' '),
    ),
  );
  writeFileSync(path.join(scratch, 'renders'), `${renders.join('\n')}\n`);
  const cores = availableParallelism();
  const command = archLint('-p', 'amd64', ...clean.map(({ name }) => name));
  const editOne = () => appendFileSync(path.join(first.path, 'Chart.yaml'), '\n# edited\n');

  const figures = measure(
    {
      helm: {
        name: `helm template on ${cores} cores`,
        command: ['sh', '-c', `xargs -P ${cores} -L 1 helm template < renders`],
      },
      // Each cold run leaves the cache warm for the next.
      cold: { name: '--no-fixes, cold', command: [...command, '--no-fixes'], prepare: emptyCache(scratch) },
      warm: { name: '--no-fixes, warm, one chart edited', command: [...command, '--no-fixes'], prepare: editOne },
      explored: { name: 'explored, cold', command, prepare: emptyCache(scratch) },
    },
    runs,
    scratch,
  );
  printFigures(`${clean.length} clean charts of ${all.length}, ${renders.length} renders, median of ${runs}`, figures, [
    [figures.cold, figures.helm, 1.8],
    [figures.warm, figures.helm, 0.25],
    [figures.explored, figures.helm, 4.5],
  ]);
}
