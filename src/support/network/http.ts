import { BlockList, isIP, type LookupFunction } from 'node:net';
import { memoize } from 'es-toolkit';
import type { Dispatcher, RequestInit, Response } from 'undici';
import { InputError } from '../errors.ts';

const CONNECT_TIMEOUT_MS = 5000;

/** The host's name or address, without an IPv6 address's brackets or a final dot. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|[\].]$/g, '');
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|::1)$/.test(bareHost(url));
}

function inSubnet(host: string, network: string, bits: number): boolean {
  const [family, width] = isIP(host) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(host) === 0 || isIP(host) !== isIP(network) || bits > width) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, family);
  return subnet.check(host, family);
}

/** Whether one entry of NO_PROXY covers the address: `*`, a subnet, or a host or domain with an optional port. */
function exempts(entry: string, url: URL): boolean {
  const host = bareHost(url);
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return inSubnet(host, network, Number(bits));
  if (entry === '*' || entry === host) return true;
  const [, name, port] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return (host === name || host.endsWith(`.${name}`)) && (!port || Number(port) === portOf(url));
}

/** As Docker and Helm choose it. Undici's own choice knows no subnets, and would send loopback to the proxy too. */
export function proxyFor(url: URL, env = process.env): string | undefined {
  const setting = (name: string) => env[name.toUpperCase()] || env[name] || '';
  const proxy = setting(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  const noProxy = setting('no_proxy').toLowerCase();
  const exemptions = noProxy.match(/[^\s,]+/g) ?? [];
  if (!proxy || isLoopback(url) || exemptions.some((entry) => exempts(entry, url))) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  // The address may hold a password, so the message leaves it out.
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new InputError('HTTPS_PROXY or HTTP_PROXY is not of the form http://host:port. Correct it.');
  }
  return address;
}

/** Most runs need no client. Once bundled, this CommonJS package has only a default export. */
async function loadClient() {
  return (await import('undici')).default;
}

/** Gives each address its connection pool, direct or by proxy. */
export function createRouter(lookup?: LookupFunction): (url: URL) => Promise<Dispatcher> {
  const dispatcherVia = memoize(async (proxy: string | undefined) => {
    const { Agent, Pool, ProxyAgent } = await loadClient();
    const timeout = CONNECT_TIMEOUT_MS;
    if (!proxy) return new Agent({ connect: { timeout, lookup, autoSelectFamily: true } });
    return new ProxyAgent({
      uri: proxy,
      proxyTls: { timeout },
      requestTls: { timeout },
      clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: timeout }),
    });
  });
  return (url) => dispatcherVia(proxyFor(url));
}

let route: ReturnType<typeof createRouter> | undefined;

/** `fetch` that honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
export async function proxiedFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { fetch } = await loadClient();
  route ??= createRouter();
  return fetch(url, { dispatcher: await route(new URL(url)), ...init });
}
