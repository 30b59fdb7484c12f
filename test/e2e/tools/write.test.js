import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { writeAtomically } from '../../../src/support/disk.ts';
import { CLI, project } from '../../support/project.js';

test('a file keeps its mode, and a link to it stays a link', () => {
  const folder = project({ 'real.yaml': 'old' });
  chmodSync(folder.path('real.yaml'), 0o640);
  symlinkSync('real.yaml', folder.path('link.yaml'));
  writeAtomically(folder.path('link.yaml'), 'new');
  expect(readFileSync(folder.path('real.yaml'), 'utf8')).toBe('new');
  expect(statSync(folder.path('real.yaml')).mode & 0o777).toBe(0o640);
  expect(lstatSync(folder.path('link.yaml')).isSymbolicLink()).toBe(true);
});

test('a file stays as it was when there is room for only part of the new one', () => {
  const pod = '{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}';
  const folder = project({ 'pod.yaml': pod, 'report.json': 'old' });
  const before = readdirSync(folder.dir);
  const check = [process.execPath, CLI, 'pod.yaml', '--offline', '--format', 'sarif', '--output', 'report.json'];
  const { status, stderr } = spawnSync('sh', ['-c', 'ulimit -f 1; exec "$@"', 'sh', ...check], { cwd: folder.dir });
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('Cannot write here (EFBIG)')]);
  expect(readFileSync(folder.path('report.json'), 'utf8')).toBe('old');
  expect(readdirSync(folder.dir)).toEqual(before);
});
