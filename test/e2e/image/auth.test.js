import { chmodSync } from 'node:fs';
import path from 'node:path';
import { parseChallenge } from '../../../src/images/registry/challenge.ts';
import { findLogin } from '../../../src/images/registry/credentials.ts';
import { onSecret } from '../../../src/support/secrets.ts';
import { project } from '../../support/project.js';
import { image, index } from './support/content.js';
import { lookUp, resolver, unverified } from './support/resolver.js';
import { holding, inTurn, replying, serve } from './support/servers.js';

const AUTH = btoa('me:open:sesame');
const BASIC = `Basic ${AUTH}`;
const healthy = holding({ 'app:1': index(['linux/arm64']), 'web:1': image('linux/amd64') });
const granting = (token) => replying(200, {}, JSON.stringify({ token }));

const environment = { ...process.env };
afterEach(() => (process.env = { ...environment }));

/** Gives this test a Docker config, and helpers (name → shell script) on its PATH. */
function docker(config, helpers = {}) {
  const folder = project({ 'config.json': typeof config === 'string' ? config : JSON.stringify(config) });
  for (const [name, script] of Object.entries(helpers)) {
    folder.write({ [`docker-credential-${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(folder.path(`docker-credential-${name}`), 0o755);
  }
  process.env.DOCKER_CONFIG = folder.dir;
  process.env.PATH = folder.dir + path.delimiter + process.env.PATH;
}

function demanding(wanted, challenge, handle = healthy) {
  const refuse = replying(401, { 'www-authenticate': challenge });
  return (request, response) => (request.authorization === wanted ? handle : refuse)(request, response);
}

/** A registry that takes the token "pass", and its realm on another port. */
async function withRealm(handleRealm, handle) {
  const realm = await serve(handleRealm);
  const registry = await serve(demanding('Bearer pass', `Bearer realm="${realm.url}/token",service="shelf"`, handle));
  return { realm, registry, reference: `${registry.host}/app:1` };
}

test.each([
  ['Bearer realm="https://a.example/t",service="s",scope="repository:x:pull,push"', 's', 'repository:x:pull,push'],
  ['bearer Realm=https://a.example/t, service=s', 's', 'repository:app:pull'],
  ['Basic realm="other",Bearer realm="https://a.example/t",scope="aws"', undefined, 'aws'],
])('the challenge %s is understood', (header, service, scope) => {
  expect(parseChallenge(header, 'app')).toEqual({ scheme: 'bearer', realm: 'https://a.example/t', service, scope });
});

describe('tokens', () => {
  test('one token serves a repository, and later repositories skip the challenge', async () => {
    const { realm, registry, reference } = await withRealm(replying(200, {}, '{"access_token":"pass"}'));
    const resolve = await resolver();
    expect((await resolve(reference)).platforms).toEqual(['linux/arm64']);
    expect((await resolve(`${registry.host}/web:1`)).platforms).toEqual(['linux/amd64']);
    expect(realm.requests.map(({ query }) => decodeURIComponent(query))).toEqual([
      'service=shelf&scope=repository:app:pull',
      'service=shelf&scope=repository:web:pull',
    ]);
    expect(registry.requests.filter(({ authorization }) => !authorization)).toHaveLength(1);
  });

  test("a private repository's challenge does not shut the public one beside it", async () => {
    const realm = await serve(replying(403));
    const shut = replying(401, { 'www-authenticate': `Bearer realm="${realm.url}/token"` });
    const { host } = await serve(inTurn(shut, healthy));
    const resolve = await resolver();
    expect((await resolve(`${host}/private:1`)).status).toBe('unverified');
    expect((await resolve(`${host}/app:1`)).status).toBe('known');
  });

  test.each([401, 400])('a token that expires with a %d is replaced', async (status) => {
    const expire = (_, response) => {
      response.writeHead(status, { 'www-authenticate': `Bearer realm="${realm.url}/token"` }).end();
    };
    const { realm, registry } = await withRealm(granting('pass'), inTurn(healthy, expire, healthy));
    expect((await lookUp(`${registry.host}/web:1`)).status).toBe('known');
    expect(realm.requests).toHaveLength(2);
  });

  test('the login goes to the realm and not to the registry, and each secret is announced for masking', async () => {
    const { registry, reference } = await withRealm(demanding(BASIC, '', granting('pass')));
    const secrets = [];
    onSecret((secret) => secrets.push(secret));
    docker({ auths: { [registry.host]: { auth: AUTH } } });
    expect((await lookUp(reference)).status).toBe('known');
    expect(registry.requests.map(({ authorization }) => authorization)).toEqual([undefined, 'Bearer pass']);
    expect(secrets).toEqual([AUTH, 'open:sesame', 'pass']);
  });

  test.each([
    ['is posted as a refresh token', granting('pass'), ['POST']],
    ['falls back to GET where there is no such endpoint', inTurn(replying(404), granting('pass')), ['POST', 'GET']],
  ])('an identity token %s', async (_, handle, methods) => {
    const { realm, registry, reference } = await withRealm(handle);
    docker({ auths: { [registry.host]: { identitytoken: 'who' } } });
    expect((await lookUp(reference)).status).toBe('known');
    expect(realm.requests.map(({ method }) => method)).toEqual(methods);
    expect(realm.requests[0].body).toContain('grant_type=refresh_token&refresh_token=who');
  });

  test('a ready registry token needs no realm', async () => {
    const { realm, registry, reference } = await withRealm(replying(403));
    docker({ auths: { [registry.host]: { registrytoken: 'pass' } } });
    expect((await lookUp(reference)).status).toBe('known');
    expect(realm.requests).toEqual([]);
  });

  test('a stale login does not hide a public image', async () => {
    const { registry, reference } = await withRealm(demanding(undefined, '', granting('pass')));
    docker({ auths: { [registry.host]: { auth: AUTH } } });
    expect((await lookUp(reference)).status).toBe('known');
  });

  test.each([
    ['refuses', replying(403, {}, `no entry for ${AUTH}`), 'access was denied (403), so it is private or missing'],
    ['grants a useless token', granting('other'), 'access was denied (401), so it is private or missing'],
    ['answers with no JSON', replying(200, {}, AUTH), 'the token service answered 200 with no token'],
  ])('a realm that %s leaves the image unverified, and is not quoted', async (_, handle, reason) => {
    const { registry, reference } = await withRealm(handle);
    docker({ auths: { [registry.host]: { auth: AUTH } } });
    expect(await lookUp(reference)).toMatchObject({ status: 'unverified', reason });
  });
});

describe('redirects to another port or host', () => {
  const sendingTo = (target) => (request, response) =>
    replying(307, { location: target.url + request.path })(request, response);

  test('Authorization stays behind', async () => {
    const store = await serve(healthy);
    const { host } = await serve(demanding(BASIC, 'Basic realm="x"', sendingTo(store)));
    docker({ auths: { [host]: { auth: AUTH } } });
    expect((await lookUp(`${host}/web:1`)).platforms).toEqual(['linux/amd64']);
    expect(store.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
  });

  test("the new host's challenge gets an anonymous token", async () => {
    const { realm, registry: store } = await withRealm(granting('pass'));
    const { host } = await serve(sendingTo(store));
    docker({ auths: { [host]: { auth: AUTH }, [store.host]: { auth: AUTH } } });
    expect((await lookUp(`${host}/app:1`)).status).toBe('known');
    expect(realm.requests.map(({ authorization }) => authorization)).toEqual([undefined]);
  });

  test.each([{ auth: AUTH }, { identitytoken: 'sesame' }])('a realm cannot pass on %j', async (login) => {
    const elsewhere = await serve(replying(403));
    const { registry, reference } = await withRealm(sendingTo(elsewhere));
    docker({ auths: { [registry.host]: login } });
    expect((await lookUp(reference)).status).toBe('unverified');
    expect(elsewhere.requests.filter(({ authorization, body }) => authorization || body)).toEqual([]);
  });
});

describe("Docker's config", () => {
  const HOST = 'registry.example';
  const echoing = `printf '{"Username":"me","Secret":"%s"}' "$(cat)"`;
  const empty = 'echo credentials not found in native keychain; exit 1';

  test.each([
    ['a key with a scheme and path', { auths: { [`https://${HOST}/v2/`]: { auth: AUTH } } }, { basic: AUTH }],
    ['a user and password', { auths: { [HOST]: { username: 'me', password: 'open:sesame' } } }, { basic: AUTH }],
    ["another host's login", { auths: { [`${HOST}:5000`]: { auth: AUTH }, [`a.${HOST}`]: { auth: AUTH } } }, {}],
    ['a store', { credsStore: 'echo', auths: { [HOST]: {} } }, { basic: btoa(`me:${HOST}`) }],
    ["the host's own helper", { credsStore: 'echo', credHelpers: { [HOST]: 'token' } }, { identityToken: 'who' }],
    ['a store that holds nothing', { credsStore: 'empty' }, {}],
    ['a helper that fails', { credsStore: 'broken' }, { trouble: 'docker-credential-broken failed' }],
    ['a helper that is missing', { credsStore: 'absent' }, { trouble: 'docker-credential-absent is not on PATH' }],
    ['broken JSON', `{"auths": ${AUTH}`, { trouble: "Docker's config.json is malformed" }],
  ])('%s', async (_, config, login) => {
    const token = `echo '{"Username":"<token>","Secret":"who"}'`;
    docker(config, { echo: echoing, empty, token, broken: 'echo sesame; exit 3' });
    expect(await findLogin(HOST)).toEqual(login);
  });

  test('a helper is not taken from a relative PATH entry', async () => {
    docker({ credsStore: 'planted' }, { planted: echoing });
    process.env.PATH = path.relative(process.cwd(), process.env.DOCKER_CONFIG);
    expect(await findLogin(HOST)).toEqual({ trouble: 'docker-credential-planted is not on PATH' });
  });

  test('Docker Hub goes by its old address', async () => {
    docker({ auths: { 'https://index.docker.io/v1/': { auth: AUTH } } });
    expect(await findLogin('docker.io')).toEqual({ basic: AUTH });
    docker({ credsStore: 'echo' }, { echo: echoing });
    expect(await findLogin('docker.io')).toEqual({ basic: btoa('me:https://index.docker.io/v1/') });
  });

  test('DOCKER_AUTH_CONFIG comes first', async () => {
    docker({ auths: { [HOST]: { auth: btoa('other:login') } } });
    process.env.DOCKER_AUTH_CONFIG = JSON.stringify({ auths: { [HOST]: { auth: AUTH } } });
    expect(await findLogin(HOST)).toEqual({ basic: AUTH });
  });

  test('trouble with it is part of the reason for a denial', async () => {
    const { host } = await serve(demanding(BASIC, 'Basic'));
    docker({ credsStore: 'absent' });
    expect(await lookUp(`${host}/app:1`)).toMatchObject(unverified('docker-credential-absent is not on PATH'));
  });
});
