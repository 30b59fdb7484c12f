import { memoize } from 'es-toolkit';
import { LookupFailure } from '../../support/network/failure.ts';
import { guardedLookup, refusalOf } from '../../support/network/guard.ts';
import { createRouter } from '../../support/network/http.ts';
import { exchange, type Reply, type Request } from './exchange.ts';
import { Host } from './host.ts';

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 10;

/** Sends a request on behalf of `registry`, with retries and redirects. Throws a LookupFailure. */
export type Transport = <Body>(request: Request<Body>, registry: URL) => Promise<Reply<Body>>;

function redirected<Body>(request: Request<Body>, location: string): Request<Body> {
  if (!URL.canParse(location, request.url.href)) throw new LookupFailure('a redirect names no valid address');
  const url = new URL(location, request.url);
  if (url.origin === request.url.origin) return { ...request, url };
  if (request.form) throw new LookupFailure('the token service redirected a login to another host');
  return { ...request, url, authorization: undefined };
}

export function createTransport(timeoutSeconds: number): Transport {
  const route = createRouter(guardedLookup());
  const hostAt = memoize<(origin: string) => Host>(() => new Host());

  return async (first, registry) => {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const refusal = refusalOf(request.url, registry);
      if (refusal) throw new LookupFailure(refusal);
      const reply = await hostAt(request.url.origin).persist(() => exchange(request, route, timeoutSeconds));
      const location = reply.header('location');
      if (!REDIRECT_STATUSES.includes(reply.status) || !location) return reply;
      request = redirected(request, location);
    }
    throw new LookupFailure(`the registry redirected more than ${MAX_REDIRECTS} times`);
  };
}
