// A real control plane on loopback. It has no kubelet, and no controllers unless asked, so objects stay as written.
import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { toolPath } from '../support/tools.js';

const HOST = '127.0.0.1';
const START_SECONDS = 150;
const LOG_TAIL = 4000;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function launch(name, flags) {
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  // These programs live briefly, so memory is better spent than time on collecting garbage.
  const env = { ...process.env, GOGC: '300' };
  const child = spawn(toolPath(name), args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-LOG_TAIL)));
  return {
    assertRunning() {
      if (child.exitCode !== null) throw new Error(`${name} exited with ${child.exitCode}:\n${log}`);
    },
    stop() {
      child.kill('SIGKILL');
      return closed;
    },
  };
}

function client(port, token) {
  // The API server signs its own certificate at every start.
  const agent = new https.Agent({ keepAlive: true, rejectUnauthorized: false });
  const send = async (method, url, body) => {
    const type = method === 'PATCH' ? 'application/apply-patch+yaml' : 'application/json';
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    const outgoing = https.request({ host: HOST, port, path: url, method, headers, agent });
    outgoing.end(body === undefined ? undefined : JSON.stringify(body));
    return (await once(outgoing, 'response'))[0];
  };

  /** Resolves to `{status, ok, body}` whatever the status; a JSON body is parsed. PATCH is a server-side apply. */
  async function request(method, url, body) {
    const response = await send(method, url, body);
    const content = await text(response);
    // The index of the OpenAPI documents comes as plain text.
    const isJson = response.headers['content-type']?.includes('json') || url === '/openapi/v3';
    return { status: response.statusCode, ok: response.statusCode < 300, body: isJson ? JSON.parse(content) : content };
  }

  /** Resolves to the body, and throws unless the request succeeded. */
  async function call(method, url, body) {
    const response = await request(method, url, body);
    if (!response.ok) throw new Error(`${method} ${url}: ${response.status} ${response.body.message ?? response.body}`);
    return response.body;
  }

  /** Passes each event on a collection to `listener` until the control plane stops. */
  async function watch(url, listener) {
    const response = await send('GET', `${url}?watch=true&resourceVersion=0&timeoutSeconds=86400`);
    createInterface({ input: response })
      .on('line', (line) => listener(JSON.parse(line)))
      .on('error', () => {});
  }

  return { request, call, watch, close: () => agent.destroy() };
}

async function untilReady(api, programs) {
  for (const deadline = Date.now() + START_SECONDS * 1000; Date.now() < deadline; await sleep(250)) {
    for (const program of programs) program.assertRunning();
    const probes = ['/readyz', '/api/v1/namespaces/default'].map((url) => api.request('GET', url).catch(() => ({})));
    if ((await Promise.all(probes)).every(({ ok }) => ok)) return;
  }
  throw new Error(`The API server was not ready in ${START_SECONDS} s.`);
}

function startEtcd(folder, port, peerPort) {
  const [url, peerUrl] = [port, peerPort].map((each) => `http://${HOST}:${each}`);
  return launch('etcd', {
    'data-dir': path.join(folder, 'etcd'),
    'listen-client-urls': url,
    'advertise-client-urls': url,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
    'unsafe-no-fsync': true,
  });
}

function startApiServer(folder, port, etcdPort, token, needsAccounts) {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
  const keyFile = writeIn(folder, 'service-account.key', key);
  return launch('kube-apiserver', {
    'bind-address': HOST,
    'advertise-address': HOST,
    'secure-port': port,
    'cert-dir': folder,
    'etcd-servers': `http://${HOST}:${etcdPort}`,
    'endpoint-reconciler-type': 'none',
    'token-auth-file': writeIn(folder, 'tokens.csv', `${token},admin,admin,system:masters\n`),
    'authorization-mode': 'AlwaysAllow',
    'disable-admission-plugins': `${needsAccounts ? '' : 'ServiceAccount,'}TaintNodesByCondition`,
    'enable-priority-and-fairness': false,
    'allow-privileged': true,
    'service-cluster-ip-range': '10.96.0.0/16',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': keyFile,
    'service-account-signing-key-file': keyFile,
  });
}

function writeKubeconfig(folder, port, token) {
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster: { server: `https://${HOST}:${port}`, 'insecure-skip-tls-verify': true } }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  };
  return writeIn(folder, 'kubeconfig', JSON.stringify(kubeconfig));
}

function startControllers(kubeconfig, controllers) {
  return launch('kube-controller-manager', {
    kubeconfig,
    controllers,
    'leader-elect': false,
    'secure-port': 0,
    'pvclaimbinder-sync-period': '1s',
    'kube-api-qps': 5000,
    'kube-api-burst': 5000,
  });
}

function startScheduler(folder, kubeconfig, settings) {
  const config = {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    leaderElection: { leaderElect: false },
    clientConnection: { kubeconfig, qps: 5000, burst: 5000 },
    ...settings,
  };
  return launch('kube-scheduler', {
    config: writeIn(folder, 'scheduler.json', JSON.stringify(config)),
    'secure-port': 0,
  });
}

function writeIn(folder, name, content) {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

/**
 * Starts etcd and kube-apiserver, and resolves to `{request, call, watch, kubeconfig, stop}`. Given `scheduler`, fields
 * of a KubeSchedulerConfiguration (`{}` will do), it also starts kube-scheduler; given `controllers`, those by name.
 * With `needsAccounts`, a pod is refused unless its ServiceAccount exists.
 */
export async function startControlPlane({ scheduler, controllers, needsAccounts } = {}) {
  const folder = mkdtempSync(path.join(process.env.TEST_SCRATCH, 'control-plane-'));
  const [etcdPort, peerPort, port] = await freePorts(3);
  const token = randomUUID();
  const { close, ...api } = client(port, token);
  const kubeconfig = writeKubeconfig(folder, port, token);
  const programs = [];
  const stop = async () => {
    close();
    await Promise.all(programs.map((program) => program.stop()));
  };
  try {
    programs.push(startEtcd(folder, etcdPort, peerPort));
    programs.push(startApiServer(folder, port, etcdPort, token, needsAccounts));
    await untilReady(api, programs);
    if (scheduler) programs.push(startScheduler(folder, kubeconfig, scheduler));
    if (controllers) programs.push(startControllers(kubeconfig, controllers));
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...api, kubeconfig, stop };
}
