import { project, workload } from '../../support/project.js';
import { index } from './support/content.js';
import { lookUp, unverified } from './support/resolver.js';
import { holding, inTurn, replying, serve } from './support/servers.js';

const X86 = index(['linux/amd64']);
const ARM = index(['linux/arm64']);

const mirrored = (registry, ...addresses) => ({ files: { '.arch-lint.yaml': { mirrors: { [registry]: addresses } } } });

describe('mirrors', () => {
  test('they are tried in order, with their prefix, and the registry is left alone', async () => {
    const [registry, empty] = [await serve(holding({ 'app:1': X86 })), await serve(holding({}))];
    const mirror = await serve(holding({ 'cache/app:1': ARM }));
    const answer = await lookUp(`${registry.host}/app:1`, mirrored(registry.host, empty.host, `${mirror.url}/cache/`));
    expect(answer).toMatchObject({ platforms: ['linux/arm64'], registry: registry.host });
    expect([empty.requests.length, registry.requests.length]).toEqual([1, 0]);
  });

  test('the registry answers for what a mirror lacks', async () => {
    const [registry, mirror] = [await serve(holding({ 'app:1': X86 })), await serve(holding({}))];
    expect((await lookUp(`${registry.host}/app:1`, mirrored(registry.host, mirror.url))).status).toBe('known');
  });

  test("a mirror's 404 does not prove that a tag is missing", async () => {
    const [registry, mirror] = [await serve(replying(403)), await serve(holding({}))];
    const answer = await lookUp(`${registry.host}/app:1`, mirrored(registry.host, mirror.url));
    expect(answer).toMatchObject(unverified('(403), so it is private or missing; at its mirror'));
  });
});

test('a request goes through HTTPS_PROXY, whose refusal is the reason and whose password is not shown', async () => {
  const proxy = await serve(replying(400));
  const tunnels = [];
  proxy.server.on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const registry = `registry.localhost:${proxy.port}`;
  const folder = project({ 'app.yaml': workload({ pod: { containers: [{ image: `${registry}/app:1` }] } }) });
  const env = { HTTPS_PROXY: `http://me:sesame@${proxy.host}`, NO_PROXY: '', no_proxy: '' };
  const { stdout, stderr } = await folder.run(['app.yaml', '--arch=amd64'], { env });
  expect(tunnels).toEqual([[registry, `Basic ${btoa('me:sesame')}`]]);
  expect(stdout).toContain('the proxy answered 403');
  expect(stdout + stderr).not.toContain('sesame');
});

describe('the disk cache', () => {
  const CACHED = { cache: true };
  const methodsOf = ({ requests }) => requests.map(({ method }) => method);
  const skipAhead = (hours) => {
    const now = Date.now.bind(Date);
    vi.spyOn(Date, 'now').mockImplementation(() => now() + hours * 3_600_000);
  };

  beforeEach(() => (process.env.ARCH_LINT_CACHE = project().path('cache')));
  afterEach(() => vi.restoreAllMocks());

  test('a second run gets the same answer with no request', async () => {
    const registry = await serve(holding({ 'app:1': X86 }));
    const first = await lookUp(`${registry.host}/app:1`, CACHED);
    expect(await lookUp(`${registry.host}/app:1`, CACHED)).toEqual(first);
    expect(methodsOf(registry)).toEqual(['GET']);
  });

  test.each([
    ['an unmoved tag is confirmed by a HEAD, which is free', X86, 'linux/amd64', ['GET', 'HEAD']],
    ['a moved tag is fetched again', ARM, 'linux/arm64', ['GET', 'HEAD', 'GET']],
  ])('after an hour %s', async (_, later, platform, methods) => {
    const registry = await serve(inTurn(holding({ 'app:1': X86 }), holding({ 'app:1': later })));
    await lookUp(`${registry.host}/app:1`, CACHED);
    skipAhead(2);
    expect((await lookUp(`${registry.host}/app:1`, CACHED)).platforms).toEqual([platform]);
    expect(methodsOf(registry)).toEqual(methods);
  });

  test('a digest never expires', async () => {
    const registry = await serve(holding({ 'app:1': X86 }));
    await lookUp(`${registry.host}/app:1`, CACHED);
    skipAhead(10_000);
    expect((await lookUp(`${registry.host}/app@${X86.digest}`, CACHED)).status).toBe('known');
    expect(methodsOf(registry)).toEqual(['GET']);
  });

  test.each([403, 404])('a %d is not remembered', async (status) => {
    const { host } = await serve(inTurn(replying(status), holding({ 'app:1': X86 })));
    expect((await lookUp(`${host}/app:1`, CACHED)).status).not.toBe('known');
    expect((await lookUp(`${host}/app:1`, CACHED)).status).toBe('known');
  });

  test('--no-cache neither writes nor reads it', async () => {
    const registry = await serve(holding({ 'app:1': X86 }));
    for (const cache of [false, true, false]) await lookUp(`${registry.host}/app:1`, { cache });
    expect(methodsOf(registry)).toEqual(['GET', 'GET', 'GET']);
  });

  test("one config's mirror cannot answer for a run without it", async () => {
    const [registry, mirror] = [await serve(holding({ 'app:1': X86 })), await serve(holding({ 'app:1': ARM }))];
    await lookUp(`${registry.host}/app:1`, { ...CACHED, ...mirrored(registry.host, mirror.url) });
    expect((await lookUp(`${registry.host}/app:1`, CACHED)).platforms).toEqual(['linux/amd64']);
  });
});
