// Times the built command on 200 images in a loopback registry that wants tokens and takes 100 ms over each reply.
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Report } from '../src/model/api.ts';
import { builtPath } from '../src/support/paths.ts';
import { sha256 } from '../src/support/cache.ts';
import { runProgram } from '../src/support/process.ts';
import { withScratch } from '../src/support/scratch.ts';

const IMAGES = 200;
const REPLY_MS = 100;
const TARGET_SECONDS = 5;

const platform = { os: 'linux', architecture: 'amd64' };
const config = JSON.stringify(platform);
const manifest = JSON.stringify({ schemaVersion: 2, config: { digest: `sha256:${sha256(config)}` } });
const index = JSON.stringify({ schemaVersion: 2, manifests: [{ digest: `sha256:${sha256(manifest)}`, platform }] });

function answer({ url = '', headers }: IncomingMessage, response: ServerResponse): void {
  const challenge = { 'www-authenticate': `Bearer realm="http://${headers.host}/token"` };
  if (url.startsWith('/token')) response.end('{"token":"pass"}');
  else if (!headers.authorization) response.writeHead(401, challenge).end();
  else if (url.includes('/blobs/')) response.end(config);
  else response.end(url.includes('/single-') ? manifest : index);
}

/** Each image has a repository of its own, and so needs its own token. One in four is a single manifest. */
function pods(host: string): string {
  return Array.from({ length: IMAGES }, (_, number) => {
    const name = `${number % 4 === 0 ? 'single' : 'index'}-${number}`;
    const spec = { containers: [{ name, image: `${host}/${name}:1` }] };
    return JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec });
  }).join('\n---\n');
}

let requests = 0;
const registry = createServer((request, response) => {
  requests++;
  setTimeout(answer, REPLY_MS, request, response);
});
await new Promise<void>((resolve) => registry.listen(0, '127.0.0.1', resolve));

await withScratch(async (cwd) => {
  const env = { ARCH_LINT_CACHE: path.join(cwd, 'cache'), DOCKER_CONFIG: cwd };
  const run = (...args: string[]) => runProgram(process.execPath, [builtPath('cli.js'), ...args], { cwd, env });

  async function measure(name: string, mostRequests: number, ...flags: string[]): Promise<void> {
    requests = 0;
    const start = performance.now();
    const { stdout } = await run('pods.yaml', '--arch=amd64', '--format=json', ...flags);
    const seconds = (performance.now() - start) / 1000;
    const fitting = (JSON.parse(stdout.toString()) as Report).placements.filter(({ verdict }) => verdict === 'fits');
    console.log(`${name}: ${fitting.length} images verified in ${seconds.toFixed(2)} s, with ${requests} requests`);
    if (fitting.length < IMAGES || seconds >= TARGET_SECONDS || requests > mostRequests) process.exitCode = 1;
  }

  writeFileSync(path.join(cwd, 'pods.yaml'), pods(`127.0.0.1:${(registry.address() as AddressInfo).port}`));
  await measure('cold', Infinity);
  await measure('cached', 0);
  await run('lock', 'pods.yaml');
  await measure('locked, no cache', 0, '--no-cache');
});
registry.close();
