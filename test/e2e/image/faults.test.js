import { retryAfterMs } from '../../../src/images/registry/transport.ts';
import { project, workload } from '../../support/project.js';
import { blob, image, index, OCI_TYPES } from './support/content.js';
import { lookUp, resolver, unverified } from './support/resolver.js';
import { cuttingOff, holding, inTurn, replying, serve as serveUntil, stalling } from './support/servers.js';

// Tests that wait between tries run side by side, so servers last until all are done.
const closers = [];
const serve = (handle) => serveUntil(handle, (close) => closers.push(close));
afterAll(() => closers.forEach((close) => close()));

const MULTI = index(['linux/amd64', 'linux/arm64']);
const KNOWN = { status: 'known', platforms: ['linux/amd64', 'linux/arm64'] };
const IMPATIENT = { limits: ['registry-seconds=1'] };
const AT_A_TIME = 24;
const healthy = holding({ 'app:1': MULTI });
const anyImage = replying(200, {}, MULTI.bytes);

async function lookUpMany(host, count, options) {
  const resolve = await resolver(options);
  return Promise.all(Array.from({ length: count }, (_, number) => resolve(`${host}/app${number}:1`)));
}

describe.concurrent('passing faults', () => {
  test.each([
    ['a 500', replying(500)],
    ['a 503', replying(503)],
    ['a 429 with no Retry-After', replying(429)],
    ['a reply that is cut off', cuttingOff],
  ])('%s is tried again', async (_, fault) => {
    const { host, requests } = await serve(inTurn(fault, healthy));
    expect(await lookUp(`${host}/app:1`)).toMatchObject(KNOWN);
    expect(requests).toHaveLength(2);
  });

  test('the next try is no sooner than Retry-After says', async () => {
    const { host, requests } = await serve(inTurn(replying(429, { 'retry-after': '1' }), healthy));
    expect(await lookUp(`${host}/app:1`)).toMatchObject(KNOWN);
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1000);
  });

  test.each([
    ['2', 2000],
    ['Thu, 01 Jan 1970 00:00:07 GMT', 6000],
    ['Thu, 01 Jan 1970 00:00:00 GMT', 0],
    ['soon', undefined],
  ])('one second into 1970, Retry-After: %s is a wait of %s ms', (header, wait) => {
    expect(retryAfterMs(header, 1000)).toBe(wait);
  });

  test('a rate limiter that keeps letting some through is waited for', async () => {
    let asked = 0;
    const { host } = await serve((...exchange) => (asked++ % 3 === 0 ? anyImage : replying(429))(...exchange));
    expect(await lookUpMany(host, 6)).toMatchObject(Array(6).fill(KNOWN));
  });

  test('one broken repository does not condemn its host', async () => {
    const { host } = await serve((request, response) =>
      (request.path.includes('broken') ? replying(500) : healthy)(request, response),
    );
    const resolve = await resolver();
    expect(await resolve(`${host}/broken:1`)).toMatchObject(unverified('answered 500'));
    expect(await resolve(`${host}/app:1`)).toMatchObject(KNOWN);
  });
});

describe.concurrent('a host in lasting trouble is given up on, not asked once for each of 200 images', () => {
  test.each([
    ['stalls', stalling, 'timed out', AT_A_TIME, IMPATIENT],
    ['stalls within the body', (_, response) => response.writeHead(200).write('{'), 'timed out', AT_A_TIME, IMPATIENT],
    ['asks for an hour', replying(429, { 'retry-after': '3600' }), 'limiting requests (429)', AT_A_TIME],
    ['always throttles', replying(429), 'limiting requests (429)', 4 * AT_A_TIME],
    ['always fails', replying(502), 'answered 502', 4 * AT_A_TIME],
    ['always cuts off', cuttingOff, 'cut off', 4 * AT_A_TIME],
  ])('one that %s', async (...[, handle, reason, mostRequests, options]) => {
    const { host, requests } = await serve(handle);
    expect(await lookUpMany(host, 200, options)).toMatchObject(Array(200).fill(unverified(reason)));
    expect(requests.length).toBeLessThanOrEqual(mostRequests);
  });

  test('a stalled host holds up no other', async () => {
    const [stalled, other] = [await serve(stalling), await serve(healthy)];
    const resolve = await resolver();
    const waiting = Array.from({ length: 40 }, (_, number) => resolve(`${stalled.host}/app${number}:1`));
    expect(await Promise.race([...waiting, resolve(`${other.host}/app:1`)])).toMatchObject(KNOWN);
  });

  test.sequential('a port that is closed is named', async () => {
    const { host, server } = await serve(healthy);
    server.close();
    expect(await lookUp(`${host}/app:1`)).toMatchObject(unverified(`${host} refused the connection`));
  });
});

describe('replies that prove nothing', () => {
  const nest = (depth) => (depth === 0 ? MULTI : index([nest(depth - 1)]));
  const single = image('linux/amd64');

  test.each([
    ['a 401', replying(401), 'denied (401)'],
    ['a 403', replying(403), 'denied (403)'],
    ['a web page', replying(200, {}, '<html>Sign in</html>'), 'not an image manifest'],
    ["a web server's 404", replying(404, { 'content-type': 'text/html' }), 'answered 404'],
    ['other JSON', replying(200, {}, '{"manifests":7}'), 'not an image manifest'],
    ['schema 1', replying(200, {}, '{"schemaVersion":1,"architecture":"amd64"}'), 'schema 1'],
    ['an oversized manifest', replying(200, {}, Buffer.alloc(5 * 2 ** 20)), 'larger than 4 MiB'],
    ['endless nesting', holding({ 'app:1': nest(40) }), 'nests more than'],
    ['a missing child', holding({ 'app:1': { ...nest(1), parts: [] } }), 'manifest that is missing'],
    ['a missing config', holding({ 'app:1': { ...single, parts: [] } }), 'answered 404'],
    ['a config that is not the one named', inTurn(holding({ 'app:1': single }), anyImage), 'match its digest'],
    ['a redirect to itself', replying(302, { location: '/v2/app/manifests/1' }), 'redirected more than'],
  ])('%s leaves the image unverified', async (_, handle, reason) => {
    const { host } = await serve(handle);
    expect(await lookUp(`${host}/app:1`)).toMatchObject(unverified(reason));
  });

  test('a pinned manifest must match its digest', async () => {
    const { host } = await serve(anyImage);
    expect(await lookUp(`${host}/app@${single.digest}`)).toMatchObject(unverified('match its digest'));
  });

  test('a redirect passes the guard before it is followed', async () => {
    const target = await serve(healthy);
    const { host } = await serve(replying(307, { location: `ftp://${target.host}/v2/app/manifests/1` }));
    expect(await lookUp(`${host}/app:1`)).toMatchObject(unverified('without HTTPS'));
    expect(target.requests).toEqual([]);
  });

  test('entries of unknown types are passed over, and an empty index is known to run nowhere', async () => {
    const signature = { ...blob('application/x.signature', {}), platform: { os: 'linux', architecture: 'arm64' } };
    const empty = blob(OCI_TYPES.index, { schemaVersion: 2, manifests: null });
    const { host } = await serve(holding({ 'app:1': index(['linux/amd64', signature]), 'app:2': empty }));
    expect((await lookUp(`${host}/app:1`)).platforms).toEqual(['linux/amd64']);
    expect(await lookUp(`${host}/app:2`)).toMatchObject({ status: 'known', platforms: [] });
  });
});

describe('thrift', () => {
  test('every spelling of an image shares one request', async () => {
    const { host, requests } = await serve(holding({ 'app:latest': MULTI }));
    const resolve = await resolver();
    await Promise.all(['app', 'app:latest', 'app'].map((name) => resolve(`${host}/${name}`)));
    expect(requests).toHaveLength(1);
  });

  test('a host gets 24 lookups at a time, the earliest first', async () => {
    const held = [];
    const waves = [];
    const release = () => {
      waves.push(held.map(([{ path }]) => Number(/app(\d+)/.exec(path)[1])).sort((a, b) => a - b));
      for (const exchange of held.splice(0)) anyImage(...exchange);
    };
    const { host } = await serve((...exchange) => held.push(exchange) === AT_A_TIME && setTimeout(release, 100));
    await lookUpMany(host, 2 * AT_A_TIME);
    const numbers = [...Array(2 * AT_A_TIME).keys()];
    expect(waves).toEqual([numbers.slice(0, AT_A_TIME), numbers.slice(AT_A_TIME)]);
  });

  test('an offline run asks nothing, even with --deep', async () => {
    const { host, requests } = await serve(healthy);
    expect(await lookUp(`${host}/app:1`, { offline: true, deep: true })).toMatchObject(unverified('offline'));
    expect(requests).toEqual([]);
  });
});

test('the command reports a throttling registry once, as a warning, and repeats nothing that it said', async () => {
  const { host } = await serve(replying(429, { 'retry-after': '3600' }, '::error::from the registry'));
  const objects = ['a', 'b'].map((name) => workload({ name, pod: { containers: [{ image: `${host}/${name}:1` }] } }));
  const { status, stdout, stderr } = await project({ 'app.yaml': objects }).run(['app.yaml', '--arch=arm64']);
  expect(status).toBe(0);
  expect(stdout.match(/warning\[image-unverified\]/g)).toHaveLength(1);
  expect(stdout).toContain('(429)');
  expect(stdout + stderr).not.toContain('from the registry');
});
