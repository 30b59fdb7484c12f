import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { lockImages } from './inputs.ts';
import { archLint, emptyCache, measure, printFigures } from './measure.ts';

const PEAK_MIB = 500;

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

export async function benchWorkloads(runs: number, scratch: string): Promise<void> {
  const contender = (count: number) => {
    writeFileSync(
      path.join(scratch, `${count}.yaml`),
      Array.from({ length: count }, (_, index) => deployment(index)).join(''),
    );
    return {
      name: `${count} workloads`,
      command: archLint(`${count}.yaml`, '-p', 'multi-arch'),
      prepare: emptyCache(scratch),
    };
  };
  const contenders = { small: contender(1000), large: contender(10_000) };
  await lockImages(scratch, ['1000.yaml']);
  const figures = measure(contenders, runs, scratch);
  printFigures(`One manifest, median of ${runs}`, figures, [[figures.large, figures.small, 11]]);
  const { peakMiB } = figures.large;
  if (peakMiB)
    console.log(
      `  ${peakMiB.toFixed(0).padStart(6)} MiB at its peak (target ${PEAK_MIB}: ${peakMiB < PEAK_MIB ? 'met' : 'MISSED'})`,
    );
}
