import { spawnSync } from 'node:child_process';
import { project } from '../support/project.js';
import { PROJECT } from '../support/tools.js';

const rule = (body) => `# METADATA
# title: A rule with a mistake
# custom:
#   level: error
package archlint.rules.team.mistaken

import data.archlint.lib.report

${body}
`;

test('the lint finds a misspelt field of each input, and of the profile', () => {
  const typos = [
    'input.workload.replcas',
    'input.workload.images[_].staus',
    'input.workloads[_].controler',
    'input.source.tables[_].fallbak',
    'data.profile.pools[_].tains',
  ];
  const rules = [...typos, 'input.workload.replicas'].map(
    (field) => `findings contains report.finding({"message": "m"}) if ${field}`,
  );
  const folder = project({ 'mistaken.rego': rule(rules.join('\n\n')) });
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', 'tsx', 'scripts/check-policies.ts', 'policies/lib', folder.dir],
    { cwd: PROJECT, env: { ...process.env, ARCH_LINT_CACHE: process.env.TEST_TOOLS_CACHE }, encoding: 'utf8' },
  );
  expect([...stderr.matchAll(/undefined ref: (.*)/g)].map(([, field]) => field).sort()).toEqual(typos.sort());
  expect(status).toBe(1);
});
