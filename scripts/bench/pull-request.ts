// What a change of one line costs with --base, beside a full check.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { writeAtomically } from '../../src/support/disk.ts';
import { generateCharts, lockImages } from './inputs.ts';
import { archLint, type Contender, emptyCache, measure, printFigures } from './measure.ts';

const RELEASES = 60;
const NAMES = Array.from({ length: RELEASES }, (_, index) => `chart-${index}`);

const application = (name: string, team: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  destination:
    namespace: ${name}
  source:
    repoURL: https://git.example.com/ops
    path: generated/${name}
    helm:
      valuesObject:
        team: ${team}
`;

/** The files that declare the releases, and the one in which a line is changed. */
const LAYOUTS: Record<string, [files: Record<string, string>, edited: string]> = {
  'plain files': [
    Object.fromEntries(NAMES.map((name) => [`apps/${name}.yaml`, application(name, 'blue')])),
    'apps/chart-0.yaml',
  ],
  'one chart': [
    {
      'apps/Chart.yaml': stringify({ apiVersion: 'v2', name: 'apps', version: '1.0.0' }),
      'apps/values.yaml': stringify({ teams: Object.fromEntries(NAMES.map((name) => [name, 'blue'])) }),
      'apps/templates/apps.yaml': `{{- range $name, $team := .Values.teams }}\n---\n${application('{{ $name }}', '{{ $team }}')}{{- end }}\n`,
    },
    'apps/values.yaml',
  ],
};

export async function benchPullRequest(runs: number, scratch: string): Promise<void> {
  for (const [layout, [files, edited]] of Object.entries(LAYOUTS)) {
    const cwd = path.join(scratch, layout);
    await lockImages(cwd, [path.join(generateCharts(cwd, RELEASES), 'chart-0')]);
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
    printFigures(`One line changed among ${RELEASES} releases in ${layout}, median of ${runs}`, figures, [
      [figures.cold, figures.full, 1.25],
      [figures.warm, figures.full, 0.2],
    ]);
  }
}
