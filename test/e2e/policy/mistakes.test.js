import { project, workload } from '../../support/project.js';

const rule = (body) => `# METADATA
# title: A rule with a mistake
# custom:
#   level: error
package archlint.rules.team.mistaken

import data.archlint.lib.report

${body}
`;

describe('a finding', () => {
  // The field comes from the object, so that the rule is compiled once.
  const withField = (field) =>
    project({
      'app.yaml': workload({ name: field }),
      'rules/mistaken.rego': rule(
        'findings contains report.finding({"message": "m", input.object.metadata.name: "a"})',
      ),
      'rules/mistaken_test.rego': `package t
test_fires if count(data.archlint.rules.team.mistaken.findings) == 1 with input.object.metadata.name as "${field}"
`,
    });

  test('with a misspelt field fails its Rego test, which names the field', async () => {
    const { status, stdout } = await withField('advise').run(['policy', 'test', 'rules']);
    expect(stdout).toContain('Unknown or missing fields of a finding: {"advise"}');
    expect(status).toBe(1);
  });

  test.each([
    ['advice', 1],
    ['advise', 2],
  ])('with the field %s ends a check with status %d', async (field, expected) => {
    const args = ['app.yaml', '--arch', 'arm64', '--offline', '--policy', 'rules'];
    expect((await withField(field).run(args)).status).toBe(expected);
  });
});
