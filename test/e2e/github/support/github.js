import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createApi } from './api.js';

export const TOKEN = 'test-token-0123456789';
export const REPOSITORY = 'org/charts';

/** Answers git's smart protocol from the repository, as a private one does. */
function serveGit(origin, request, url, body) {
  const sent = request.headersDistinct.authorization ?? [];
  if (sent.length > 1) return { status: 400 };
  if (sent[0]?.split(' ')[1] !== btoa(`x-access-token:${TOKEN}`)) {
    return { status: 401, headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
  }
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: origin.dir,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol'],
    REQUEST_METHOD: request.method,
    PATH_INFO: url.pathname.replace(`/${REPOSITORY}`, '/.git'),
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const reply = execFileSync('git', ['http-backend'], { env, input: body });
  const end = reply.indexOf('\r\n\r\n');
  const headers = reply.subarray(0, end).toString().split('\r\n');
  return {
    status: 200,
    headers: Object.fromEntries(headers.map((line) => line.split(': '))),
    body: reply.subarray(end + 4),
  };
}

const servers = [];

/** A GitHub Enterprise Server on loopback that holds one repository. Its state is open to the test. */
export async function startGitHub(origin) {
  const github = {
    writable: ['checks', 'pull-requests'],
    author: { login: 'github-actions[bot]', type: 'Bot' },
    /** May return a reply in place of the API's. */
    intercept: () => undefined,
    requests: [],
    userAgents: new Set(),
    refusals: [],
    checkRuns: [],
    comments: [],
    reviews: [],
  };
  const api = createApi(github, origin, { token: TOKEN, repository: REPOSITORY });
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, github.url);
    const body = Buffer.concat(await request.toArray());
    const reply = url.pathname.startsWith('/api/v3/') ? api(request, url, body) : serveGit(origin, request, url, body);
    if (reply.hangUp) response.destroy();
    else if (!reply.silent) response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  github.url = `http://127.0.0.1:${server.address().port}`;
  return github;
}

export function stopServers() {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
}
