import type { Dispatcher } from 'undici';
import type { ZodMiniType } from 'zod/mini';
import { codeOf, InputError, LookupFailure, messageOf, orNothing } from '../../support/errors.ts';
import { MIB } from '../../support/limits.ts';
import { LONGEST_TIMER } from '../../support/process.ts';
import { decodeText } from '../../support/text.ts';

export interface Request<Body> {
  url: URL;
  method?: 'GET' | 'HEAD' | 'POST';
  accept?: string;
  authorization?: string;
  form?: URLSearchParams;
  /** Reads the body of a 200. It is called afresh for each try. */
  read: (chunks: AsyncIterable<Buffer>) => Promise<Body>;
  /** The time-out is for each pause in the body rather than for all of it. */
  streamed?: boolean;
}

export interface Reply<Body> {
  /** Who answered, after any redirects. */
  url: URL;
  status: number;
  header: (name: string) => string | undefined;
  /** Only with status 200. */
  body?: Body;
}

/** No whole reply came. */
export class NetworkFailure extends LookupFailure {
  /** `stalled` and `unreachable` say something about the host; `cut` may be chance. */
  readonly kind: 'stalled' | 'unreachable' | 'cut';

  constructor(kind: NetworkFailure['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

const MAX_DISCARDED_BYTES = 64 * 1024;

const UNREACHABLE: [RegExp, string][] = [
  [/ENOTFOUND|EAI_/, 'was not found in DNS'],
  [/ECONNREFUSED/, 'refused the connection'],
  [/UNREACH|ETIMEDOUT|_TIMEOUT/, 'could not be reached'],
  [/CERT|SIGNATURE|ISSUER/, 'has a certificate that is not trusted; name your CA in NODE_EXTRA_CA_CERTS'],
  [/EPROTO|ERR_SSL|ERR_TLS/, 'does not speak HTTPS'],
];

/** A network error in our own words. Any other error passes through. */
function failureOf(error: unknown, { host }: URL): unknown {
  if (error instanceof InputError) return new LookupFailure(error.message.replace(/\.$/, ''));
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(messageOf(error))?.[1];
  if (proxyStatus) return new NetworkFailure('unreachable', `the proxy answered ${proxyStatus} for ${host}`);
  const known = UNREACHABLE.find(([codes]) => codes.test(codeOf(error) ?? ''));
  if (known) return new NetworkFailure('unreachable', `${host} ${known[1]}`);
  const isCut = codeOf(error) !== undefined || (error instanceof Error && error.name === 'HTTPParserError');
  return isCut ? new NetworkFailure('cut', `the reply from ${host} was cut off`) : error;
}

/** A reader that keeps at most `maxBytes`. */
export function upTo(maxBytes: number): Request<Buffer>['read'] {
  return async (chunks) => {
    const kept: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw new LookupFailure(`a reply is larger than ${maxBytes / MIB} MiB`);
      kept.push(chunk);
    }
    return Buffer.concat(kept);
  };
}

async function* withPulse(chunks: AsyncIterable<Buffer>, onChunk: () => void): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    onChunk();
    yield chunk;
  }
}

/** One request and its reply, within the time-out. Follows no redirect. */
export async function exchange<Body>(
  { url, method = 'GET', accept, authorization, form, read, streamed }: Request<Body>,
  route: (url: URL) => Promise<Dispatcher>,
  timeoutSeconds: number,
): Promise<Reply<Body>> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(), Math.min(timeoutSeconds * 1000, LONGEST_TIMER));
  try {
    const dispatcher = await route(url);
    timer.refresh();
    const { statusCode, headers, body } = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: {
        'user-agent': 'arch-lint',
        accept,
        authorization,
        'content-type': form && 'application/x-www-form-urlencoded',
      },
      body: form?.toString(),
      signal: stall.signal,
    });
    const reply = { url, status: statusCode, header: (name: string) => headers[name]?.toString() };
    if (statusCode === 200)
      return { ...reply, body: await read(streamed ? withPulse(body, () => timer.refresh()) : body) };
    await body.dump({ limit: MAX_DISCARDED_BYTES });
    return reply;
  } catch (error) {
    if (!stall.signal.aborted) throw failureOf(error, url);
    throw new NetworkFailure('stalled', `${url.host} timed out after ${timeoutSeconds} s`);
  } finally {
    clearTimeout(timer);
  }
}

/** The value, if this is JSON of that shape. Parse errors are dropped: they quote the text, which may be secret. */
export function readJson<Value>(json: Buffer | string | undefined, schema: ZodMiniType<Value>): Value | undefined {
  const text = () => (typeof json === 'string' ? json : decodeText(json ?? Buffer.of()));
  return orNothing(() => schema.parse(JSON.parse(text())));
}
