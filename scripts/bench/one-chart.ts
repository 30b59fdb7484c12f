import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { copyInto, lockImages } from './inputs.ts';
import { archLint, emptyCache, measure, printFigures } from './measure.ts';

const ONLY_HELM = `require('node:child_process').execFileSync('helm', ['template', 'chart'], { maxBuffer: Infinity });`;
const ONE_RULE = 'package main\n\ndeny contains "no namespaces" if input.kind == "NoSuchKind"\n';
const TRIVY =
  'trivy config --quiet --skip-check-update --skip-version-check --disable-telemetry --cache-dir trivy-cache chart';

// All of one Kubernetes version, and none gives a multi-arch chart a finding.
const CLEAN_PROFILES = ['aks-standard', 'aks-arm64', 'eks-graviton', 'raspberry-pi', 'typhoon-arm64'];
const TAINTED_PROFILE = 'aks-system-only';

const explored = (profiles: string[]) => archLint('chart', ...profiles.flatMap((name) => ['-p', name]));
const on = (profiles: string[]) => [...explored(profiles), '--no-explore'];

export async function benchOneChart(chart: string, runs: number, scratch: string): Promise<void> {
  await lockImages(scratch, [copyInto(scratch, chart, 'chart')]);
  writeFileSync(path.join(scratch, 'only-helm.cjs'), ONLY_HELM);
  mkdirSync(path.join(scratch, 'policy'));
  writeFileSync(path.join(scratch, 'policy/one.rego'), ONE_RULE);
  const prepare = emptyCache(scratch);

  const figures = measure(
    {
      helm: { name: 'helm template', command: ['helm', 'template', 'chart'] },
      script: { name: 'a Node script that runs it', command: [process.execPath, 'only-helm.cjs'] },
      conftest: {
        name: 'helm template | conftest test',
        command: ['sh', '-c', 'helm template chart | conftest test -'],
      },
      trivy: { name: 'trivy config', command: TRIVY.split(' ') },
      cold: { name: 'clean, cold', command: on(CLEAN_PROFILES.slice(0, 1)), prepare },
      // The run before this one leaves the cache warm.
      warm: { name: 'clean, warm', command: on(CLEAN_PROFILES.slice(0, 1)) },
      explored: { name: 'clean, explored, cold', command: explored(CLEAN_PROFILES.slice(0, 1)), prepare },
      five: { name: 'clean, cold, five profiles', command: on(CLEAN_PROFILES), prepare },
      fixes: { name: 'findings and fixes, cold', command: on([TAINTED_PROFILE]), prepare, status: 1 },
      explore: { name: 'findings and fixes, explored, cold', command: explored([TAINTED_PROFILE]), prepare, status: 1 },
      fiveFixes: {
        name: 'findings and fixes, cold, five profiles',
        command: on([TAINTED_PROFILE, ...CLEAN_PROFILES.slice(1)]),
        prepare,
        status: 1,
      },
    },
    runs,
    scratch,
  );
  const { helm, script, conftest, trivy, cold, warm, five, fixes, explore, fiveFixes } = figures;
  printFigures(`One chart, median of ${runs}`, figures, [
    [cold, helm],
    [cold, script, 2],
    [warm, conftest, 1],
    [figures.explored, script, 6],
    [fixes, script, 4.5],
    [explore, script, 6],
    [fixes, trivy, 0.5],
    [five, cold, 1.2],
    [fiveFixes, fixes, 1.2],
  ]);
}
