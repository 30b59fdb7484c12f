// Checks each folder here in one run, and compares the findings with its expected.txt. See README.md.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { mapValues, omitBy, pickBy, uniq } from 'es-toolkit';
import { parse } from 'yaml';
import { builtInRules } from '../../src/config/policies/rules.ts';
import { elf, image, index, layer } from '../e2e/image/support/content.js';
import { holding, serve } from '../e2e/image/support/servers.js';
import { expectFile, filesUnder } from '../support/expected.js';
import { check } from '../support/library.js';
import { project } from '../support/project.js';

const CASES = import.meta.dirname;
const REGISTRY = 'registry.example.com';
const NOT_INPUT = /^(expected\.txt|(cluster|options|registry)\.yaml|before|\..*)$/;

const foldersIn = (dir) => readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory());

/** Serves `images`: a tag → each of its platforms → the CPU that its program was compiled for. */
async function startRegistry(images) {
  const build = ([platform, cpu]) =>
    image(platform, { layers: [layer({ app: elf(cpu) })], config: { Entrypoint: ['/app'] } });
  const content = holding(mapValues(images, (builds) => index(Object.entries(builds).map(build))));
  const { host } = await serve((request, response) => {
    const repository = /^\/v2\/(.+)\/tags\/list/.exec(request.path)?.[1];
    if (!repository) return content(request, response);
    const tags = Object.keys(images).flatMap((name) => (name.startsWith(`${repository}:`) ? name.split(':')[1] : []));
    response.end(JSON.stringify({ tags }));
  });
  return host;
}

async function checkFolder(dir) {
  const own = mapValues(filesUnder(dir), String);
  const host = own['registry.yaml'] ? await startRegistry(parse(own['registry.yaml'])) : REGISTRY;
  const files = mapValues(own, (text) => text.replaceAll(REGISTRY, host));
  const folder = project({ 'cluster.yaml': readFileSync(path.join(CASES, 'cluster.yaml')) });
  const hasBase = existsSync(path.join(dir, 'before'));
  folder.write(pickBy(files, (_, name) => NOT_INPUT.test(name)));
  if (hasBase) folder.write(filesUnder(path.join(dir, 'before'))).commitAll();
  for (const { name } of hasBase ? foldersIn(path.join(dir, 'before')) : [])
    rmSync(folder.path(name), { recursive: true });
  folder.write(omitBy(files, (_, name) => name.startsWith('before/')));

  const report = await check({
    cwd: folder.dir,
    paths: readdirSync(dir).filter((name) => !NOT_INPUT.test(name)),
    profiles: ['cluster.yaml'],
    base: hasBase ? 'HEAD' : undefined,
    offline: host === REGISTRY,
    fixes: false,
    cache: false,
    ...parse(files['options.yaml'] ?? ''),
  });
  return JSON.parse(JSON.stringify(report).replaceAll(host, REGISTRY));
}

/** The rule's findings in full, and one line for each error or warning of another rule. */
function describeFindings(findings, wanted) {
  const lines = findings.flatMap(({ rule, level, source, location = { file: source }, message, fix }) => {
    const head = `${[location.file, location.line].filter(Boolean).join(':')}: ${level}[${rule}]`;
    if (rule !== wanted) return level === 'notice' ? [] : head;
    return [head, ...message.split('\n'), ...(fix ? [`fix: ${fix.description}`] : [])].join('\n  ');
  });
  return `${lines.join('\n')}\n`;
}

const isMeantToPass = ({ source }) => /^ok\b/.test(source);
const rules = uniq([...builtInRules().map(({ id }) => id), ...foldersIn(CASES).map(({ name }) => name)]);

test.each(rules)('%s fires', async (rule) => {
  const dir = path.join(CASES, rule);
  expect(existsSync(dir), `Add test/cases/${rule}/, as test/cases/README.md describes`).toBe(true);
  const { findings, failures } = await checkFolder(dir);
  const own = findings.filter((finding) => finding.rule === rule);
  expect(failures).toEqual([]);
  expect(own).not.toEqual([]);
  expect(own.filter(isMeantToPass)).toEqual([]);
  expectFile(path.join(dir, 'expected.txt'), describeFindings(findings, rule));
});
