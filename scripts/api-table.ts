// Writes api/kubernetes.json from the kube-apiserver that dev-tools.ts pins. Run it with tsx.
import { writeFileSync } from 'node:fs';
import { withScratch } from '../src/support/scratch.ts';
import { startControlPlane } from '../test/conformance/control-plane.js';
import { printTable, tableOf } from './api-table/table.ts';

await withScratch(async (scratch) => {
  process.env.TEST_SCRATCH = scratch;
  const api = await startControlPlane();
  try {
    writeFileSync('api/kubernetes.json', printTable(await tableOf((url) => api.call('GET', url))));
  } finally {
    await api.stop();
  }
});
