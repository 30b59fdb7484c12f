// What a change of one line costs with --base, beside a full check.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { difference } from 'es-toolkit';
import { stringify } from 'yaml';
import { writeAtomically } from '../../src/support/disk.ts';
import { cleanCharts } from './inputs.ts';
import { archLint, type Contender, emptyCache, measure, printFigures } from './measure.ts';

const application = (name: string, chart: string, team: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  destination:
    namespace: ${name}
  source:
    repoURL: https://git.example.com/ops
    path: ${chart}
    helm:
      valuesObject:
        team: ${team}
`;

/** For the charts at these paths: the files that declare a release of each, and the one in which a line is changed. */
function layoutsOf(charts: string[]): Record<string, [files: Record<string, string>, edited: string]> {
  const releases = charts.map((chart, index) => ({ name: `app-${index}`, chart, team: 'blue' }));
  const template = application('{{ .name }}', '{{ .chart }}', '{{ .team }}');
  return {
    'plain files': [
      Object.fromEntries(
        releases.map(({ name, chart, team }) => [`apps/${name}.yaml`, application(name, chart, team)]),
      ),
      'apps/app-0.yaml',
    ],
    'one chart': [
      {
        'apps/Chart.yaml': stringify({ apiVersion: 'v2', name: 'apps', version: '1.0.0' }),
        'apps/values.yaml': stringify({ releases }),
        'apps/templates/apps.yaml': `{{- range .Values.releases }}\n---\n${template}{{- end }}\n`,
      },
      'apps/values.yaml',
    ],
  };
}

export async function benchPullRequest(folders: string[], runs: number, scratch: string): Promise<void> {
  const charts = path.join(scratch, 'deployed');
  const { all, clean } = await cleanCharts(charts, folders);
  for (const source of difference(all, clean)) rmSync(source.path, { recursive: true });

  for (const [layout, [files, edited]] of Object.entries(layoutsOf(clean.map(({ name }) => name)))) {
    const cwd = path.join(scratch, layout);
    cpSync(charts, cwd, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeAtomically(path.join(cwd, name), text);
    const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
    for (const args of [['init'], ['add', '-A'], [...author, 'commit', '-m', 'Base']])
      execFileSync('git', args, { cwd, stdio: 'ignore' });

    const full: Contender = {
      name: 'a full check, cold',
      command: archLint('-p', 'amd64'),
      cwd,
      prepare: emptyCache(scratch),
    };
    const filled = path.join(cwd, '.git', 'cache');
    const [program = '', ...args] = full.command;
    execFileSync(program, args, { cwd, stdio: 'ignore', env: { ...process.env, ARCH_LINT_CACHE: filled } });
    const file = path.join(cwd, edited);
    writeAtomically(file, readFileSync(file, 'utf8').replace('blue', 'green'));

    const cold = { ...full, name: '--base, cold', command: [...full.command, '--base', 'HEAD'] };
    const refill = () => {
      emptyCache(scratch)();
      cpSync(filled, path.join(scratch, 'cache'), { recursive: true });
    };
    const warm = { ...cold, name: '--base, after a check of the base', prepare: refill };
    const figures = measure({ full, cold, warm }, runs, scratch);
    printFigures(`One line changed among ${clean.length} releases in ${layout}, median of ${runs}`, figures, [
      [figures.cold, figures.full, 1.25],
      [figures.warm, figures.full, 0.2],
    ]);
  }
}
