import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** An environment in which `helm` is the given one, and its renders are counted. */
export function countingHelm(helm) {
  const folder = mkdtempSync(path.join(process.env.TEST_SCRATCH, 'helm-'));
  const log = path.join(folder, 'log');
  writeFileSync(log, '');
  writeFileSync(path.join(folder, 'helm'), `#!/bin/sh\necho "$1" >> '${log}'\nexec '${helm}' "$@"\n`, { mode: 0o755 });
  return {
    env: { PATH: `${folder}${path.delimiter}${process.env.PATH}` },
    renders: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .filter((command) => command === 'template').length,
  };
}
