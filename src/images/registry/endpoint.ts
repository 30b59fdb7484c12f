import { connect } from 'node:tls';
import { DOCKER_HUB, normaliseRegistry } from '../../model/image-reference.ts';
import { codeOf } from '../../support/errors.ts';
import { LookupFailure } from '../../support/network/failure.ts';
import { bareHost, isLoopback, portOf } from '../../support/network/http.ts';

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
