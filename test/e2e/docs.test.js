import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { marked } from 'marked';
import { project } from '../support/project.js';
import { PROJECT } from '../support/tools.js';

const pagesIn = (folder) =>
  readdirSync(path.join(PROJECT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.posix.join(folder, name));

function tokensOf(page, ...types) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(path.join(PROJECT, page), 'utf8')), (token) => tokens.push(token));
  return tokens.filter(({ type }) => types.includes(type));
}

const blocksOf = (page, language) =>
  tokensOf(page, 'code')
    .filter(({ lang }) => lang === language)
    .map(({ text }) => text);

const linksOf = (page) =>
  tokensOf(page, 'link', 'image')
    .map(({ href }) => href)
    .filter((href) => !URL.canParse(href));

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function resolves(page, link) {
  const [target, anchor] = link.split('#');
  const file = target ? path.join(path.dirname(page), target) : page;
  return existsSync(path.join(PROJECT, file)) && (!anchor || anchorsOf(file).includes(anchor));
}

/** A copy of the examples, in `folder` of a user's project. */
function examplesIn(folder) {
  const user = project({ 'arch-lint.lock.yaml': undefined });
  cpSync(path.join(PROJECT, 'examples'), user.path(folder), { recursive: true });
  return user;
}

test.each([...pagesIn('.'), ...pagesIn('docs')])('every relative link in %s leads to a file and a heading', (page) => {
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(pagesIn('docs')));
});

test("the README's finding is the first that its command prints", async () => {
  const [, args] = /^node dist\/cli\.js (.*?) *#/.exec(blocksOf('README.md', 'sh')[0]);
  const { stdout } = await examplesIn('examples').run([...args.split(' '), '--offline']);
  expect(stdout.split('\n\n')[0]).toBe(blocksOf('README.md', 'text')[0]);
});

test.each(['docs/getting-started.md', 'docs/upgrades.md'])('the commands of %s print what it shows', async (page) => {
  const user = examplesIn('.').write({ 'prod.yaml': blocksOf(page, 'yaml')[0] });
  const steps = blocksOf(page, 'console').flatMap((block) => block.split('$ arch-lint ').slice(1));
  expect(steps).not.toEqual([]);
  for (const step of steps) {
    const [args, ...lines] = step.trimEnd().split('\n');
    // A line of three dots stands for lines that the page leaves out.
    const shown = lines.map((line) => (line === '...' ? '(?:.*\n)+' : `${escapeRegExp(line)}\n`)).join('');
    const { stdout } = await user.run([...args.split(' '), '--offline']);
    expect(stdout).toMatch(new RegExp(`^${shown}$`));
  }
});

test('the example cluster has the capacity table that the manual shows', async () => {
  const { stdout } = await examplesIn('examples').run(['--config', 'examples/cluster/.arch-lint.yaml', '--offline']);
  expect(stdout.replaceAll('examples/cluster/', '')).toContain(blocksOf('docs/gitops.md', 'text')[0]);
});

test('the recipe for a privileged agent leads from a refusal to a matrix in which both ways work', async () => {
  const page = 'docs/aks-automatic.md';
  const pod = (kind, name, container) => `apiVersion: apps/v1
kind: ${kind}
metadata: {name: ${name}}
spec:
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec: {containers: [{name: main, image: "example.com/app:1"${container}}]}
`;
  const agent = pod('DaemonSet', 'agent', ', securityContext: {privileged: true}');
  const user = project({
    'charts/my-addon/Chart.yaml': 'apiVersion: v2\nname: my-addon\nversion: 1.0.0\n',
    'charts/my-addon/values.yaml': 'agent:\n  enabled: true\n',
    'charts/my-addon/templates/controller.yaml': pod('Deployment', 'controller', ''),
    'charts/my-addon/templates/agent.yaml': `{{- if .Values.agent.enabled }}\n${agent}{{- end }}\n`,
  });
  const recipe = blocksOf(page, 'sh').slice(-3);
  const [first, fix, publish] = recipe.map((block) => block.split('\n')[0].split(' ').slice(1));
  const run = (args) => user.run([...args, '--offline']);
  expect(await run(first)).toMatchObject({ status: 1, stdout: expect.stringContaining('error[pod-security]') });
  expect(await run(fix)).toMatchObject({ status: 0 });

  const [profile, config] = blocksOf(page, 'yaml');
  user.write({ 'aks-excluded.yaml': profile, '.arch-lint.yaml': config, 'README.md': '# My add-on\n' });
  expect(await run(publish)).toMatchObject({ status: 0 });
  expect(user.read('README.md')).toMatch(/with values.*works in my-addon.*enabled: false/s);
});

test("the manual's own rule passes the manual's test of it", async () => {
  const [rule, itsTest] = blocksOf('docs/custom-policies.md', 'rego');
  const user = project({ 'policies/foreign_image.rego': rule, 'policies/foreign_image_test.rego': itsTest });
  expect(await user.run(['policy', 'test', 'policies/', '--offline'])).toMatchObject({ status: 0 });
});
