import * as z from 'zod/mini';
import { MIB } from '../../support/limits.ts';
import { LookupFailure } from '../../support/errors.ts';
import { announceSecret } from '../../support/secrets.ts';
import type { Login } from './credentials.ts';
import { readJson, upTo, type Reply, type Request } from './exchange.ts';

export type Challenge = { scheme: 'basic' } | { scheme: 'bearer'; realm: string; service?: string; scope: string };

type Send = (request: Request<Buffer>) => Promise<Reply<Buffer>>;

/** The statuses by which registries turn a login down; public ECR uses 400. */
export const DENIALS = [400, 401, 403];

export class Denied extends LookupFailure {
  constructor(status: number, trouble?: string) {
    super(`access was denied (${status}), so it is private or missing${trouble ? `; ${trouble}` : ''}`);
  }
}

const MAX_TOKEN_BYTES = MIB;
const tokenSchema = z.object({ token: z.nullish(z.string()), access_token: z.nullish(z.string()) });

/** Reads WWW-Authenticate, whose values may be unquoted or hold commas. Bearer wins where both are offered. */
export function parseChallenge(header: string, repository: string): Challenge | undefined {
  const [, bearer] = /(?:^|,)\s*bearer\s(.*)/i.exec(header) ?? [];
  if (bearer === undefined) return /(^|,)\s*basic\b/i.test(header) ? { scheme: 'basic' } : undefined;
  const pairs = [...bearer.matchAll(/\b(\w+)=(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g)];
  const valueOf = (name: string) => {
    const [, , quoted, bare] = pairs.find(([, key]) => key?.toLowerCase() === name) ?? [];
    return quoted?.replace(/\\(.)/g, '$1') ?? bare;
  };
  const realm = valueOf('realm');
  if (!realm || !URL.canParse(realm)) return undefined;
  return { scheme: 'bearer', realm, service: valueOf('service'), scope: valueOf('scope') || pullScope(repository) };
}

function pullScope(repository: string): string {
  return `repository:${repository}:pull`;
}

/** The challenge that the same registry would most likely give for another repository. */
export function challengeFor(repository: string, seen: Challenge): Challenge {
  return seen.scheme === 'bearer' && seen.scope.startsWith('repository:')
    ? { ...seen, scope: pullScope(repository) }
    : seen;
}

async function askRealm({ realm, service, scope }: Challenge & { scheme: 'bearer' }, login: Login, send: Send) {
  const url = new URL(realm);
  const fields = { ...(service && { service }), scope };
  const read = upTo(MAX_TOKEN_BYTES);
  if (login.identityToken) {
    const grant = { grant_type: 'refresh_token', refresh_token: login.identityToken, client_id: 'arch-lint' };
    const reply = await send({ url, method: 'POST', form: new URLSearchParams({ ...fields, ...grant }), read });
    if (reply.status !== 404 && reply.status !== 405) return reply;
  }
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  return send({ url, authorization: login.basic && `Basic ${login.basic}`, read });
}

/** The Authorization header that meets a challenge. */
export async function answerChallenge(challenge: Challenge, login: Login, send: Send): Promise<string | undefined> {
  if (challenge.scheme === 'basic') return login.basic && `Basic ${login.basic}`;
  if (login.registryToken) return `Bearer ${login.registryToken}`;
  const { status, body } = await askRealm(challenge, login, send);
  if (DENIALS.includes(status)) throw new Denied(status, login.trouble);
  const granted = readJson(body, tokenSchema);
  const token = granted?.token || granted?.access_token;
  if (!token || !/^[!-~]+$/.test(token)) throw new LookupFailure(`the token service answered ${status} with no token`);
  if (login.basic || login.identityToken) announceSecret(token);
  return `Bearer ${token}`;
}
