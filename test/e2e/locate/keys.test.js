import { execFileSync } from 'node:child_process';
import { parse } from 'yaml';
import { withoutKeys } from '../../../src/probe/render/keys.ts';
import { chartYaml, project } from '../../support/project.js';
import { HELMS, toolPath } from '../../support/tools.js';

const TEMPLATE = `{{- $ca := genCA "genCA"
  365 }}
{{- $ca = buildCustomCert (b64enc $ca.Cert) (b64enc $ca.Key) }}
{{- $htpasswd := "rsa" | genPrivateKey }}
{{- /* Don't call genCA twice. */}}
signed: {{ (genSignedCert "a" nil (list "a") 365 $ca).Cert | quote }}
own: {{ (genSelfSignedCertWithKey "a" nil nil 365 $htpasswd).Key | quote }}
htpasswd: {{ htpasswd .Values.htpasswd "password" }}
hash: {{ "password" | bcrypt }}
word: {{ "bcrypt" }}
`;

test.each(HELMS)("%s renders a probe's template without making a key, and no line moves", (helm) => {
  const probe = withoutKeys(TEMPLATE);
  const { dir } = project({ 'Chart.yaml': chartYaml(), 'values.yaml': 'htpasswd: user', 'templates/a.yaml': probe });
  expect(parse(execFileSync(toolPath(helm), ['template', dir]).toString())).toEqual({
    signed: 'key\n'.repeat(500),
    own: 'key\n'.repeat(500),
    htpasswd: 'user:hash',
    hash: 'hash',
    word: 'bcrypt',
  });
  expect(probe.split('\n')).toHaveLength(TEMPLATE.split('\n').length);
});
