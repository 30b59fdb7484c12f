// These are decisions alone: nothing here opens a connection or asks DNS.
import { guardedLookup, refusalOf } from '../../../../src/support/network/guard.ts';
import { proxyFor } from '../../../../src/support/network/http.ts';

const PUBLIC = new URL('https://registry.example');
const LOCAL = new URL('http://127.0.0.1:5000');

describe('addresses that a chart can steer to', () => {
  test.each([
    '169.254.169.254',
    '169.254.170.2:80',
    '2852039166',
    '0xa9.0xfe.0xa9.0xfe',
    '0251.0376.43518',
    '[::ffff:169.254.169.254]',
    '[64:ff9b::169.254.169.254]',
    '[fe80::1]',
    '[fd00:ec2::254]',
    '168.63.129.16',
    '100.100.100.200',
    '0.0.0.0',
    'METADATA.google.internal.',
  ])('%s is refused as a registry, and as the target of a redirect or realm', (host) => {
    const target = new URL(`https://${host}/`);
    for (const registry of [target, PUBLIC, LOCAL]) expect(refusalOf(target, registry)).toMatch(/link-local/);
  });

  test.each([
    ['a private registry', 'https://10.0.0.5/', PUBLIC],
    ['a name that only begins like a metadata host', 'https://metadata.example/', PUBLIC],
    ['plain HTTP from loopback to loopback', 'http://localhost:5001/', LOCAL],
    ['a mirror that is set up as plain HTTP', 'http://mirror.example/v2/', new URL('http://mirror.example')],
  ])('%s is allowed', (_, target, registry) => {
    expect(refusalOf(new URL(target), registry)).toBeUndefined();
  });

  test.each([
    ['https://127.0.0.1:8443/', /this machine/],
    ['http://auth.example/', /without HTTPS/],
    ['file:///token', /without HTTPS/],
  ])('a public registry cannot point at %s', (target, refusal) => {
    expect(refusalOf(new URL(target), PUBLIC)).toMatch(refusal);
  });
});

describe('names', () => {
  const judge = (error, found) =>
    new Promise((resolve) => {
      const lookup = guardedLookup((_name, _options, callback) => callback(error, found, 4));
      lookup('registry.example', {}, (refusal, addresses) => resolve(refusal?.message ?? addresses));
    });

  test.each([
    ['169.254.169.254'],
    ['fe80::1%eth0'],
    [[{ address: '192.0.2.1' }, { address: '::ffff:169.254.169.254' }]],
  ])('one that resolves to %j is refused', async (found) => {
    expect(await judge(null, found)).toMatch(/link-local/);
  });

  test('other answers and failures pass through', async () => {
    expect(await judge(null, '192.0.2.1')).toBe('192.0.2.1');
    expect(await judge(new Error('no such name'))).toBe('no such name');
  });
});

describe('the choice of proxy', () => {
  const PROXY = 'http://proxy.example:3128';

  test.each([
    ['https://a.example/', {}, undefined],
    ['https://a.example/', { https_proxy: 'proxy.example:3128' }, PROXY],
    ['https://a.example/', { HTTP_PROXY: PROXY }, undefined],
    ['http://a.example/', { HTTP_PROXY: PROXY }, PROXY],
    ['http://127.0.0.1:5000/', { HTTP_PROXY: PROXY }, undefined],
  ])('%s with %j goes by %s', (url, env, proxy) => {
    expect(proxyFor(new URL(url), env)).toBe(proxy);
  });

  test.each([
    ['*', 'a.example', true],
    ['other, .EXAMPLE', 'a.example', true],
    ['*.example', 'b.a.example', true],
    ['a.example:443', 'a.example', true],
    ['a.example:5000', 'a.example', false],
    ['a.example', 'beta.example', false],
    ['10.0.0.0/8', '10.1.2.3', true],
    ['10.0.0.0/8,10.0.0.0/99', '11.1.2.3', false],
    ['fd12::1', '[fd12::1]', true],
  ])('NO_PROXY=%s exempts %s: %s', (NO_PROXY, host, isExempt) => {
    expect(proxyFor(new URL(`https://${host}/`), { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(isExempt ? undefined : PROXY);
  });

  test('a malformed setting is reported without its password', () => {
    const choose = () => proxyFor(PUBLIC, { HTTPS_PROXY: 'socks5://me:sesame@proxy.example' });
    expect(choose).toThrow(/^HTTPS_PROXY (?!.*sesame)/);
  });
});
