import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { HELM, KUSTOMIZE, OPA } from '../../../src/support/tools/catalog.ts';
import { downloadProgram } from '../../../src/support/tools/download.ts';
import { findTool, pinnedTool } from '../../../src/support/tools/find.ts';
import { podChart } from '../../support/charts.js';
import { project } from '../../support/project.js';

const PROGRAM = Buffer.from('#!/bin/sh\necho it runs\n');
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
const environment = { ...process.env };

let server, origin, served, requests, tarball;

beforeAll(async () => {
  const source = project({ 'linux-amd64/tool': PROGRAM });
  tarball = await create({ gzip: true, cwd: source.dir }, ['linux-amd64']).concat();
  server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(served[request.url] ? 200 : 404).end(served[request.url]);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close().closeAllConnections());

beforeEach(() => {
  requests = [];
  served = { '/tool.tar.gz': tarball, '/tool.tar.gz.sha256': digest(tarball) };
  Object.assign(process.env, { ARCH_LINT_CACHE: project().path('cache'), PATH: '' });
});
afterEach(() => Object.assign(process.env, environment));

const tool = {
  program: 'tool',
  version: '1.0.0',
  release: () => ({
    url: `${origin}/tool.tar.gz`,
    checksumUrl: `${origin}/tool.tar.gz.sha256`,
    member: 'linux-amd64/tool',
  }),
};

test('a release is downloaded once, however many ask for it, and runs', async () => {
  const [first, second] = await Promise.all([findTool(tool), findTool(tool)]);
  expect(await findTool(tool, { offline: true })).toBe(first);
  expect(second).toBe(first);
  expect(execFileSync(first, { encoding: 'utf8' })).toBe('it runs\n');
  expect(requests.sort()).toEqual(['/tool.tar.gz', '/tool.tar.gz.sha256']);
});

test('a tool that has gone from the cache is installed again', async () => {
  rmSync(await pinnedTool(tool));
  expect(execFileSync(await pinnedTool(tool), { encoding: 'utf8' })).toBe('it runs\n');
});

test.each([
  ['does not match its checksum', { '/tool.tar.gz.sha256': digest('other') }, /does not match its published checksum/],
  ['has no checksum', { '/tool.tar.gz.sha256': undefined }, /HTTP 404/],
])('a download that %s is refused, and nothing is kept', async (_, change, why) => {
  Object.assign(served, change);
  await expect(findTool(tool)).rejects.toThrow(why);
  expect(existsSync(process.env.ARCH_LINT_CACHE)).toBe(false);
});

test('a program on PATH wins, and nothing is downloaded', async () => {
  process.env.PATH = path.dirname(await pinnedTool(tool));
  process.env.ARCH_LINT_CACHE = project().path('cache');
  requests = [];
  expect(await findTool(tool)).toBe(path.join(process.env.PATH, 'tool'));
  expect(requests).toEqual([]);
});

test('a zip is unpacked, and its line is found in a list of checksums', async () => {
  const zip = Buffer.from(zipSync({ 'windows-amd64/tool.exe': PROGRAM }));
  served = { '/tool.zip': zip, '/sums.txt': `${digest('other')}  other.zip\n${digest(zip)} *tool.zip\n` };
  const download = { url: `${origin}/tool.zip`, checksumUrl: `${origin}/sums.txt`, member: 'windows-amd64/tool.exe' };
  expect(Buffer.from(await downloadProgram(download))).toEqual(PROGRAM);
});

test('offline and without Helm, a chart is not checked, and the error says what to do', async () => {
  const { status, stderr } = await project(podChart('chart')).run(['chart', '--offline']);
  expect(status).toBe(2);
  expect(stderr).toMatch(/helm is neither on PATH nor in the cache\. Install it/);
});

test.each([
  [HELM, 'linux', 'arm64', 'helm-v1.2.3-linux-arm64.tar.gz', 'linux-arm64/helm'],
  [HELM, 'windows', 'amd64', 'helm-v1.2.3-windows-amd64.zip', 'windows-amd64/helm.exe'],
  [OPA, 'darwin', 'amd64', 'opa_darwin_amd64', undefined],
  [OPA, 'darwin', 'arm64', 'opa_darwin_arm64_static', undefined],
  [OPA, 'windows', 'amd64', 'opa_windows_amd64.exe', undefined],
  [KUSTOMIZE, 'linux', 'amd64', 'kustomize_v1.2.3_linux_amd64.tar.gz', 'kustomize'],
])('release %# is named as its makers name it', ({ release }, os, arch, asset, member) => {
  const download = release('1.2.3', { os, arch });
  expect([download.url.split('/').pop(), download.member]).toEqual([asset, member]);
});
