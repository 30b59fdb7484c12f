import { execFileSync, spawn } from 'node:child_process';
import { project } from '../../../support/project.js';
import { descriptor, withParts } from './content.js';

export function crane(args, env = {}) {
  return execFileSync('crane', args, { encoding: 'utf8', stdio: 'pipe', env: { ...process.env, ...env } }).trim();
}

/** Pushes content from content.js, by way of an OCI layout. */
export function push(content, reference, env) {
  const layout = project({
    'oci-layout': '{"imageLayoutVersion":"1.0.0"}',
    'index.json': JSON.stringify({ schemaVersion: 2, manifests: [descriptor(content)] }),
    ...Object.fromEntries(withParts(content).map(({ digest, bytes }) => [`blobs/${digest.replace(':', '/')}`, bytes])),
  });
  crane(['push', layout.dir, reference], env);
  return reference;
}

/** Starts a registry program, and waits for the line of its log that gives its port on 127.0.0.1. */
export function startRegistry(program, args, portInLog) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  return new Promise((resolve, reject) => {
    let log = '';
    child.on('error', reject).on('exit', () => reject(new Error(log)));
    child.stderr.on('data', (chunk) => {
      const port = portInLog.exec((log += chunk))?.[1];
      if (port) resolve({ port, host: `127.0.0.1:${port}`, stop: () => child.kill() });
    });
  });
}

export function startCraneRegistry() {
  return startRegistry('crane', ['registry', 'serve', '--address', '127.0.0.1:0'], /serving on port (\d+)\s/);
}
