import type { Dispatcher, RequestInit, Response } from 'undici';

let dispatcher: Dispatcher | undefined;

/** `fetch` that honours HTTPS_PROXY and NO_PROXY. The client is loaded on first use, since most runs need none. */
export async function proxiedFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { fetch, EnvHttpProxyAgent } = await import('undici');
  dispatcher ??= new EnvHttpProxyAgent();
  return fetch(url, { dispatcher, ...init });
}
