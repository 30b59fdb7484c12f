import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { copyInto, lockImages } from './inputs.ts';
import { archLint, emptyCache, measure, printFigures } from './measure.ts';

const ONLY_HELM = `require('node:child_process').execFileSync('helm', ['template', 'chart'], { maxBuffer: Infinity });`;
const ONE_RULE = 'package main\n\ndeny contains "no namespaces" if input.kind == "NoSuchKind"\n';
const TRIVY =
  'trivy config --quiet --skip-check-update --skip-version-check --disable-telemetry --cache-dir trivy-cache chart';

// All of one Kubernetes version, and none gives a multi-arch chart a finding.
const CLEAN_PROFILE = 'aks-standard';
const OTHER_PROFILES = ['aks-arm64', 'eks-graviton', 'raspberry-pi', 'typhoon-arm64'];
const TAINTED_PROFILE = 'aks-system-only';

const explored = (profiles: string[]) => archLint('chart', ...profiles.flatMap((name) => ['-p', name]));
const on = (profiles: string[]) => [...explored(profiles), '--no-explore'];

function checks(scratch: string) {
  const prepare = emptyCache(scratch);
  return {
    cold: { name: 'clean, cold', command: on([CLEAN_PROFILE]), prepare },
    fixes: { name: 'findings and fixes, cold', command: on([TAINTED_PROFILE]), prepare, status: 1 },
  };
}

/** One chart, beside the least that a program in Node could do with it. */
export async function benchOneChart(chart: string, runs: number, scratch: string): Promise<void> {
  await lockImages(scratch, [copyInto(scratch, chart, 'chart')]);
  writeFileSync(path.join(scratch, 'only-helm.cjs'), ONLY_HELM);
  const { cold, fixes } = checks(scratch);
  const figures = measure(
    {
      script: { name: 'Node running helm template', command: [process.execPath, 'only-helm.cjs'] },
      cold,
      fixes,
      explored: { ...cold, name: 'clean, explored, cold', command: explored([CLEAN_PROFILE]) },
    },
    runs,
    scratch,
  );
  printFigures(`One chart, median of ${runs}`, figures, [
    [figures.cold, figures.script, 3.5],
    [figures.fixes, figures.script, 6],
    [figures.explored, figures.script, 6],
  ]);
}

/** One chart, beside other linters, and on five profiles. */
export async function benchOtherTools(chart: string, runs: number, scratch: string): Promise<void> {
  await lockImages(scratch, [copyInto(scratch, chart, 'chart')]);
  mkdirSync(path.join(scratch, 'policy'));
  writeFileSync(path.join(scratch, 'policy/one.rego'), ONE_RULE);
  const { cold, fixes } = checks(scratch);
  const figures = measure(
    {
      helm: { name: 'helm template', command: ['helm', 'template', 'chart'] },
      conftest: {
        name: 'helm template | conftest test',
        command: ['sh', '-c', 'helm template chart | conftest test -'],
      },
      trivy: { name: 'trivy config', command: TRIVY.split(' ') },
      cold,
      // The run before this one leaves the cache warm.
      warm: { name: 'clean, warm', command: cold.command },
      five: { ...cold, name: 'clean, cold, five profiles', command: on([CLEAN_PROFILE, ...OTHER_PROFILES]) },
      fixes,
      explored: { ...fixes, name: 'findings and fixes, explored, cold', command: explored([TAINTED_PROFILE]) },
      fiveFixes: {
        ...fixes,
        name: 'findings and fixes, cold, five profiles',
        command: on([TAINTED_PROFILE, ...OTHER_PROFILES]),
      },
    },
    runs,
    scratch,
  );
  printFigures(`One chart beside other tools, median of ${runs}`, figures, [
    [figures.cold, figures.helm],
    [figures.warm, figures.conftest],
    [figures.fixes, figures.trivy],
    [figures.five, figures.cold],
    [figures.fiveFixes, figures.fixes],
  ]);
}
