import { createServer } from 'node:http';
import { withParts } from './content.js';

/** A loopback server that lasts for one test unless `whenOver` says otherwise, and records what it is asked. */
export async function serve(handle, whenOver = onTestFinished) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const url = new URL(request.url, 'http://127.0.0.1');
    const seen = { method: request.method, path: url.pathname, query: url.searchParams, body, ...request.headers };
    requests.push({ ...seen, at: Date.now() });
    handle(seen, response);
  });
  whenOver(() => server.close().closeAllConnections());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  return { server, port, requests, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** Answers as a registry that holds `images` (`repository:tag` → content). */
export function holding(images) {
  return ({ path }, response) => {
    const [, repository, name] = /^\/v2\/(.+)\/(?:manifests|blobs)\/(.+)$/.exec(path) ?? [];
    const everything = Object.values(images).flatMap(withParts);
    const found = images[`${repository}:${name}`] ?? everything.find(({ digest }) => digest === name);
    if (!found) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': found.mediaType, 'docker-content-digest': found.digest });
    response.end(found.bytes);
  };
}

export function replying(status, headers = {}, body = '') {
  return (_, response) => response.writeHead(status, headers).end(body);
}

/** Uses each handler for one request, and the last for all that follow. */
export function inTurn(...handlers) {
  return (...exchange) => (handlers.length > 1 ? handlers.shift() : handlers[0])(...exchange);
}

/** Accepts a request and never answers. */
export function stalling() {}

/** Promises more than it sends, and hangs up. */
export function cuttingOff(_, response) {
  response.writeHead(200, { 'content-length': 1000 }).write('{"schemaVersion":', () => response.destroy());
}
