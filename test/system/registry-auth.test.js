// Needs Debian's docker-registry, apache2-utils and openssl.
import { execFileSync } from 'node:child_process';
import { sign, X509Certificate } from 'node:crypto';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { image, index, layer } from '../e2e/image/support/content.js';
import { push, startRegistry } from '../e2e/image/support/crane.js';
import { replying, serve } from '../e2e/image/support/servers.js';
import { project, workload } from '../support/project.js';

const PASSWORD = 'open:sesame';
const AUTH = btoa(`me:${PASSWORD}`);
const CONTENT = index([image('linux/amd64', { layers: [layer({ app: 'x' })] })]);

const home = project();
const [key, certificate] = [home.path('key.pem'), home.path('certificate.pem')];
const storage = { filesystem: { rootdirectory: home.path('storage') } };
const started = [];

async function start({ auth, tls }) {
  home.write({ 'registry.yaml': { version: '0.1', storage, auth, http: { addr: '127.0.0.1:0', tls } } });
  const args = ['serve', home.path('registry.yaml')];
  started.push(await startRegistry('docker-registry', args, /listening on 127\.0\.0\.1:(\d+)\D/));
  return started.at(-1);
}

/** The check's one finding, for an amd64 image on arm64 nodes. */
async function findingAt(host, auth, env = {}) {
  const folder = project({
    'app.yaml': workload({ pod: { containers: [{ image: `${host}/team/app:1` }] } }),
    'docker/config.json': JSON.stringify({ auths: auth && { [host]: { auth } } }),
  });
  const args = ['app.yaml', '--arch=arm64', '--no-cache', '--format=json'];
  const { stdout, stderr } = await folder.run(args, { env: { DOCKER_CONFIG: folder.path('docker'), ...env } });
  for (const secret of [PASSWORD, AUTH]) expect(stdout + stderr).not.toContain(secret);
  const [{ rule, message }] = JSON.parse(stdout).findings;
  return `${rule}: ${message}`;
}

async function expectOnlyTheLoginToWork(host) {
  expect(await findingAt(host, AUTH)).toMatch(/^image-platform-mismatch/);
  expect(await findingAt(host, btoa('me:wrong'))).toMatch(/^image-unverified.*denied \(401\)/s);
  expect(await findingAt(host)).toMatch(/^image-unverified.*docker login/s);
}

/** A JWT that docker-registry accepts, for the scope asked if the login is right and else for nothing. */
function issueToken({ query, authorization }, response) {
  const [type, name, action] = query.get('scope').split(':');
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
  const x5c = [new X509Certificate(home.read('certificate.pem')).raw.toString('base64')];
  const access = authorization === `Basic ${AUTH}` ? [{ type, name, actions: [action] }] : [];
  const claims = { iss: 'tests', aud: query.get('service'), exp: Math.floor(Date.now() / 1000) + 600, access };
  const signed = `${encode({ typ: 'JWT', alg: 'RS256', x5c })}.${encode(claims)}`;
  const signature = sign('sha256', Buffer.from(signed), home.read('key.pem')).toString('base64url');
  response.end(JSON.stringify({ token: `${signed}.${signature}` }));
}

beforeAll(async () => {
  const names = ['-subj', '/CN=tests', '-addext', 'subjectAltName=IP:127.0.0.1,DNS:registry.localhost'];
  const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', certificate];
  execFileSync('openssl', [...request, ...names], { stdio: 'pipe' });
  // The registries share their storage, so one push serves them all.
  push(CONTENT, `${(await start({})).host}/team/app:1`);
});

afterAll(() => started.forEach(({ stop }) => stop()));

test('Basic authentication', async () => {
  home.write({ htpasswd: execFileSync('htpasswd', ['-Bbn', 'me', PASSWORD]) });
  const { host } = await start({ auth: { htpasswd: { realm: 'tests', path: home.path('htpasswd') } } });
  await expectOnlyTheLoginToWork(host);
});

test('token authentication', async () => {
  const { url } = await serve(issueToken);
  const token = { realm: `${url}/token`, service: 'shelf', issuer: 'tests', rootcertbundle: certificate };
  await expectOnlyTheLoginToWork((await start({ auth: { token } })).host);
});

test('HTTPS needs a trusted certificate, and works through a proxy', async () => {
  const { host, port } = await start({ tls: { certificate, key } });
  const trusting = { NODE_EXTRA_CA_CERTS: certificate };
  expect(await findingAt(host)).toMatch(/^image-unverified.*NODE_EXTRA_CA_CERTS/s);
  expect(await findingAt(host, undefined, trusting)).toMatch(/^image-platform-mismatch/);

  const proxy = await serve(replying(400));
  const tunnels = [];
  proxy.server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
  });
  const proxied = { ...trusting, HTTPS_PROXY: proxy.url, NO_PROXY: '', no_proxy: '' };
  expect(await findingAt(`registry.localhost:${port}`, undefined, proxied)).toMatch(/^image-platform-mismatch/);
  // Requests that run side by side each open a tunnel.
  expect(new Set(tunnels)).toEqual(new Set([`registry.localhost:${port}`]));
});
