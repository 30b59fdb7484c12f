import { setTimeout as sleep } from 'node:timers/promises';
import { memoize } from 'es-toolkit';
import { LookupFailure } from '../../support/errors.ts';
import { guardedLookup, refusalOf } from '../../support/network/guard.ts';
import { createRouter } from '../../support/network/http.ts';
import { exchange, NetworkFailure, type Reply, type Request } from './exchange.ts';
import { Pace } from './pace.ts';

/** The waits before the second and third tries, where the host names none. */
const BACKOFF_MS = [300, 1200];
const FAILURES_IN_A_ROW = 3;
const PASSING_STATUSES = [408, 500, 502, 503, 504];

/** Retry-After, which is in seconds or a date, as a wait from `now`. */
export function retryAfterMs(header: string | undefined, now = Date.now()): number | undefined {
  if (header === undefined) return undefined;
  const wait = /^\s*\d+(\.\d+)?\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** One server's record in this run. Requests share its pauses, and once it is given up on, none is sent. */
class Host {
  #successes = 0;
  #failuresInARow = 0;
  readonly #pace = new Pace();
  #givenUp: LookupFailure | undefined;

  /** Calls `send` until the reply is one that another try would not change. */
  async persist<Body>(send: () => Promise<Reply<Body>>): Promise<Reply<Body>> {
    for (let tries = 0; ;) {
      const round = await this.#turn();
      const outcome = await send().catch((error: unknown) => {
        if (error instanceof NetworkFailure) return error;
        throw error;
      });
      if (outcome instanceof NetworkFailure) await this.#recover(outcome, tries++);
      else if (outcome.status === 429) this.#slowDown(outcome, round);
      else if (PASSING_STATUSES.includes(outcome.status)) await this.#backOff(outcome, tries++);
      else return this.#accept(outcome);
    }
  }

  async #turn(): Promise<number> {
    while (!this.#givenUp && this.#pace.waitMs() > 0) await sleep(this.#pace.waitMs());
    if (this.#givenUp) throw this.#givenUp;
    return this.#pace.take();
  }

  #accept<Body>(reply: Reply<Body>): Reply<Body> {
    // A challenge may come from a front end with nothing alive behind it.
    if (reply.status === 401) return reply;
    this.#successes++;
    this.#failuresInARow = 0;
    this.#pace.served();
    return reply;
  }

  #slowDown({ url, header }: Reply<unknown>, round: number): void {
    if (this.#pace.throttled(round) && this.#pace.pause(retryAfterMs(header('retry-after')) ?? 0)) return;
    throw this.#giveUp(new LookupFailure(`${url.host} is limiting requests (429)`));
  }

  async #recover(failure: NetworkFailure, tries: number): Promise<void> {
    if (failure.kind !== 'cut' && this.#successes === 0) throw this.#giveUp(failure);
    const wait = BACKOFF_MS[tries];
    if (wait === undefined || failure.kind === 'stalled') throw this.#count(failure);
    await sleep(wait);
  }

  async #backOff({ url, status, header }: Reply<unknown>, tries: number): Promise<void> {
    const failure = new LookupFailure(`${url.host} answered ${status}`);
    const backoff = BACKOFF_MS[tries];
    if (backoff === undefined) throw this.#count(failure);
    const asked = retryAfterMs(header('retry-after'));
    if (asked === undefined) return sleep(backoff);
    if (!this.#pace.pause(Math.max(asked, backoff))) throw this.#giveUp(failure);
  }

  /** One broken repository says little about the others on its host; several in a row do. */
  #count(failure: LookupFailure): LookupFailure {
    return ++this.#failuresInARow < FAILURES_IN_A_ROW ? failure : this.#giveUp(failure);
  }

  #giveUp(failure: LookupFailure): LookupFailure {
    return (this.#givenUp ??= failure);
  }
}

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

/** A token service may share its host with a registry, but not that registry's limits. */
const serviceOf = ({ origin, pathname }: URL) => (pathname.startsWith('/v2/') ? `${origin}/v2` : origin);

export function createTransport(timeoutSeconds: number): Transport {
  const route = createRouter(guardedLookup());
  const hostAt = memoize<(origin: string) => Host>(() => new Host());

  return async (first, registry) => {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const refusal = refusalOf(request.url, registry);
      if (refusal) throw new LookupFailure(refusal);
      const reply = await hostAt(serviceOf(request.url)).persist(() => exchange(request, route, timeoutSeconds));
      const location = reply.header('location');
      if (!REDIRECT_STATUSES.includes(reply.status) || !location) return reply;
      request = redirected(request, location);
    }
    throw new LookupFailure(`the registry redirected more than ${MAX_REDIRECTS} times`);
  };
}
