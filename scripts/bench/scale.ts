import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { range } from 'es-toolkit';
import { archLint, emptyCache, measure, printFigures, printRatio } from './measure.ts';

const TARGET = 11;

const deployment = (index: number) => `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-${index}
spec:
  replicas: 2
  selector:
    matchLabels: {app: app-${index}}
  template:
    metadata:
      labels: {app: app-${index}}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers:
        - name: app
          image: example.com/app:${index % 20}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
`;

const taintedPool = (index: number) => ({
  name: `pool-${index}`,
  arch: 'amd64',
  labels: { tier: `tier-${index}` },
  taints: ['CriticalAddonsOnly=true:NoSchedule'],
});

const fluxObject = (apiVersion: string, kind: string, name: string, spec: object) =>
  JSON.stringify({ apiVersion, kind, metadata: { name, namespace: 'flux-system' }, spec });

type Write = (name: string, content: string | object) => string;

interface Dimension {
  small: number;
  status: number;
  /** Writes the input beside a copy of the example chart, and gives the arguments that check it. */
  input: (count: number, write: Write) => string[];
}

const DIMENSIONS = {
  workloads: {
    small: 1000,
    status: 0,
    input: (count, write) => [write('app.yaml', range(count).map(deployment).join('')), '-p', 'multi-arch'],
  },
  profiles: {
    small: 10,
    status: 1,
    input: (count, write) => [
      'shop',
      ...range(count).flatMap((index) => ['-p', write(`cluster-${index}.yaml`, { pools: [taintedPool(index)] })]),
    ],
  },
  pools: {
    small: 20,
    status: 1,
    input: (count, write) => ['shop', '-p', write('cluster.yaml', { pools: range(count).map(taintedPool) })],
  },
  switches: {
    small: 10,
    status: 1,
    input(count, write) {
      write('many/Chart.yaml', { apiVersion: 'v2', name: 'many', version: '1.0.0' });
      const values = range(count).map((index) => `app${index}:\n  enabled: false\n  tolerations: []\n`);
      write('many/values.yaml', values.join(''));
      for (const index of range(count)) {
        const tolerations = `      tolerations: {{ toJson .Values.app${index}.tolerations }}\n`;
        const template = `{{- if .Values.app${index}.enabled }}\n${deployment(index)}${tolerations}{{- end }}\n`;
        write(`many/templates/app-${index}.yaml`, template);
      }
      return ['many', '-p', 'aks-system-only', '--fail-on', 'warning'];
    },
  },
  releases: {
    small: 10,
    status: 1,
    input(count, write) {
      const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
      const entry = { path: './apps', sourceRef };
      write('cluster/apps.yaml', fluxObject('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'apps', entry));
      for (const index of range(count)) {
        const spec = { chart: { spec: { chart: './shop', sourceRef } }, values: { web: { replicas: index + 1 } } };
        write(`apps/shop-${index}.yaml`, fluxObject('helm.toolkit.fluxcd.io/v2', 'HelmRelease', `shop-${index}`, spec));
      }
      return ['cluster', '-p', 'aks-system-only'];
    },
  },
} satisfies Record<string, Dimension>;

function contender(what: string, { input, status }: Dimension, count: number, scratch: string) {
  const cwd = path.join(scratch, `${what}-${count}`);
  const write: Write = (name, content) => {
    mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    writeFileSync(path.join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
    return name;
  };
  cpSync('examples/shop', path.join(cwd, 'shop'), { recursive: true });
  write('.arch-lint.yaml', { images: [{ pattern: '*', platforms: ['linux/amd64', 'linux/arm64'] }] });
  const command = archLint(...input(count, write));
  return { name: `${count} ${what}`, command, cwd, status, prepare: emptyCache(scratch) };
}

/** What ten times as much of each of these kinds of input costs. */
export function benchScale(kinds: (keyof typeof DIMENSIONS)[], runs: number, scratch: string): void {
  for (const what of kinds) {
    const dimension: Dimension = DIMENSIONS[what];
    const sized = (times: number) => contender(what, dimension, dimension.small * times, scratch);
    const { small, large } = measure({ small: sized(1), large: sized(10) }, runs, scratch);
    printFigures(`Ten times the ${what}, median of ${runs}`, { small, large }, [[large, small, TARGET]]);
    if (small.peakMiB && large.peakMiB) printRatio(large.peakMiB / small.peakMiB, 'the memory', TARGET);
  }
}
