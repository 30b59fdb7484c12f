import { connect } from 'node:tls';
import { DOCKER_HUB, normaliseRegistry } from '../../model/image.ts';
import { codeOf, LookupFailure } from '../../support/errors.ts';
import { bareHost, isLoopback, portOf } from '../../support/network/http.ts';
import { answerChallenge, type Challenge, challengeFor, DENIALS, Denied, parseChallenge } from './challenge.ts';
import { findLogin, type Login } from './credentials.ts';
import type { Reply, Request } from './exchange.ts';
import type { Transport } from './transport.ts';

/** A registry or a mirror. */
export interface Endpoint {
  /** As Docker's config.json names it. */
  name: string;
  origin: URL;
  /** Put before each repository, as the projects of a pull-through cache need. Empty, or ends in a slash. */
  prefix: string;
}

const HANDSHAKE_MS = 3000;

/** Tries a handshake and sends nothing more. An untrusted certificate is left for the real request to report. */
function speaksTls(url: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host: bareHost(url), port: portOf(url), timeout: HANDSHAKE_MS });
    const settle = (answer: boolean) => {
      socket.destroy();
      resolve(answer);
    };
    socket.on('secureConnect', () => settle(true)).on('timeout', () => settle(false));
    socket.on('error', (error) => settle(/CERT|SIGNATURE|ISSUER/.test(codeOf(error) ?? '')));
  });
}

/** Reads `[scheme://]host[:port][/prefix]`. With no scheme it is HTTPS, though loopback may do without. */
export async function locateEndpoint(address: string): Promise<Endpoint> {
  const hasScheme = address.includes('://');
  const spelled = hasScheme ? address : `https://${address}`;
  if (!URL.canParse(spelled)) throw new LookupFailure('the address of the registry is not valid');
  const url = new URL(spelled);
  const name = normaliseRegistry(url.host);
  if (name === DOCKER_HUB) url.host = 'registry-1.docker.io';
  if (!hasScheme && isLoopback(url) && !(await speaksTls(url))) url.protocol = 'http:';
  const prefix = `${url.pathname}/`.replace(/\/+/g, '/').replace(/^\/(v2\/)?/, '');
  return { name, origin: new URL(`${url.protocol}//${url.host}`), prefix };
}

/** Gets a resource of one repository, such as manifests/latest. */
export type Repository = <Body>(resource: string, request: Omit<Request<Body>, 'url'>) => Promise<Reply<Body>>;

const ANONYMOUS: Login = {};

function challengeIn(reply: Reply<unknown>, repository: string): Challenge | undefined {
  return reply.status === 401 ? parseChallenge(reply.header('www-authenticate') ?? '', repository) : undefined;
}

/** The dealings with one registry or mirror: its login, how it challenges, and a token for each repository. */
export class Session {
  readonly #endpoint: Endpoint;
  readonly #transport: Transport;
  readonly #authorizations = new Map<string, Promise<string | undefined>>();
  #login: Promise<Login> | undefined;
  #lastChallenge: Challenge | undefined;

  constructor(endpoint: Endpoint, transport: Transport) {
    this.#endpoint = endpoint;
    this.#transport = transport;
  }

  repository(path: string): Repository {
    const name = this.#endpoint.prefix + path;
    return async (resource, options) => {
      const request = { ...options, url: new URL(`/v2/${name}/${resource}`, this.#endpoint.origin) };
      try {
        return await this.#sendAuthorised(request, name);
      } catch (error) {
        if (!(error instanceof Denied)) throw error;
        return this.#sendWithoutLogin(request, name, error);
      }
    };
  }

  async #sendAuthorised<Body>(request: Request<Body>, name: string): Promise<Reply<Body>> {
    let reply = await this.#sendUnchallenged(request, name);
    const challenge = challengeIn(reply, name);
    if (challenge && reply.url.origin === request.url.origin) {
      this.#lastChallenge = challenge;
      const renewed = await this.#authorise(name, challenge);
      if (renewed) reply = await this.#send({ ...request, authorization: renewed });
    }
    if (reply.url.origin !== request.url.origin) reply = await this.#meetAnonymously(request, reply, name);
    if (DENIALS.includes(reply.status)) throw this.#refusal(reply, await this.#login);
    return reply;
  }

  /** Reusing a token, or meeting the last challenge unasked, saves a round trip. If that guess fails, it costs one. */
  async #sendUnchallenged<Body>(request: Request<Body>, name: string): Promise<Reply<Body>> {
    const seen = this.#lastChallenge;
    const guess = this.#authorizations.get(name) ?? (seen && this.#authorise(name, challengeFor(name, seen)));
    const authorization = await guess?.catch(() => undefined);
    const reply = await this.#send({ ...request, authorization });
    const needsChallenge = authorization && DENIALS.includes(reply.status) && !challengeIn(reply, name);
    return needsChallenge ? this.#send(request) : reply;
  }

  /** A stale login can fail where none would do. */
  async #sendWithoutLogin<Body>(request: Request<Body>, name: string, denial: Denied): Promise<Reply<Body>> {
    const { basic, identityToken, registryToken } = (await this.#login) ?? ANONYMOUS;
    if (!basic && !identityToken && !registryToken) throw denial;
    const reply = await this.#meetAnonymously(request, await this.#send(request), name);
    if (DENIALS.includes(reply.status)) throw denial;
    return reply;
  }

  /** Answers whoever challenged, which after a redirect is a host with no right to the login. */
  async #meetAnonymously<Body>(request: Request<Body>, reply: Reply<Body>, name: string): Promise<Reply<Body>> {
    const challenge = challengeIn(reply, name);
    const authorization = challenge && (await answerChallenge(challenge, ANONYMOUS, this.#send));
    return authorization ? this.#send({ ...request, url: reply.url, authorization }) : reply;
  }

  #authorise(name: string, challenge: Challenge): Promise<string | undefined> {
    const { name: host, origin } = this.#endpoint;
    this.#login ??=
      origin.protocol === 'https:' || isLoopback(origin)
        ? findLogin(host)
        : Promise.resolve({ trouble: 'no login is sent over plain HTTP' });
    const authorization = this.#login.then((login) => answerChallenge(challenge, login, this.#send));
    this.#authorizations.set(name, authorization);
    return authorization;
  }

  #refusal({ status, url }: Reply<unknown>, login: Login | undefined): LookupFailure {
    return status === 400 && !login
      ? new LookupFailure(`${url.host} answered 400`)
      : new Denied(status, login?.trouble);
  }

  readonly #send = <Body>(request: Request<Body>) => this.#transport(request, this.#endpoint.origin);
}
