import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { until } from '../source/support.js';
import { PINNED, podChart } from '../../support/charts.js';
import { project } from '../../support/project.js';
import { toolPath } from '../../support/tools.js';

function withPrograms(scripts) {
  const folder = project(podChart('web'));
  for (const [file, script] of Object.entries(scripts)) {
    folder.write({ [file]: `#!/bin/sh\n${script}\n` });
    chmodSync(folder.path(file), 0o755);
  }
  return folder;
}

/** An orphan that has been killed stays listed until something collects it. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const CHECK = ['web', '-p', 'arm64', '--offline', '--no-cache'];

test("the hung child of Helm's wrapper is stopped at the time limit too", async () => {
  const folder = withPrograms({ 'bin/helm': 'sleep 300 &\necho $! > "$PID_FILE"\nwait' });
  const env = { PATH: folder.path('bin') + delimiter + process.env.PATH, PID_FILE: folder.path('pid') };
  const { status, stderr } = await folder.run([...CHECK, '--limit', 'render-seconds=0.5'], { env });
  expect([status, stderr]).toEqual([2, expect.stringContaining('was stopped')]);
  await until(() => !isRunning(Number(folder.read('pid'))));
});

test('a relative PATH entry does not reach a wrapper either', async () => {
  const folder = withPrograms({ 'bin/helm': `planted\nexec "${toolPath('helm')}" "$@"`, 'own/planted': ': > ran' });
  const env = { PATH: ['own', folder.path('bin'), process.env.PATH].join(delimiter) };
  expect((await folder.run(CHECK, { env })).status).toBe(0);
  expect(existsSync(folder.path('ran'))).toBe(false);
});

test('a missing folder for temporary files is named, and is not called our fault', async () => {
  const folder = project(podChart('web', PINNED));
  folder.git('init', '--quiet');
  const { status, stderr } = await folder.run([...CHECK, '--base', 'HEAD'], { env: { TMPDIR: folder.path('gone') } });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*gone, does not exist\. Set TMPDIR.*\n$/)]);
});
