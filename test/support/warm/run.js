import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** The workers that wait for a run. */
const idle = [];

function startWorker() {
  const options = { execArgv: [], serialization: 'advanced', stdio: ['ignore', 'ignore', 'pipe', 'ipc'] };
  const child = fork(new URL('worker.js', import.meta.url), options);
  // It ends with this process, and must not keep it alive.
  for (const handle of [child, child.channel, child.stderr]) handle.unref();
  const worker = { child };
  void Promise.all([text(child.stderr), once(child, 'exit')]).then(([stderr, [status, signal]]) => {
    worker.fail?.(new Error(`The run ended with ${status ?? signal}: ${stderr}`));
  });
  return worker;
}

async function runInWorker(job) {
  const worker = idle.pop() ?? startWorker();
  const result = await new Promise((resolve, reject) => {
    worker.fail = reject;
    worker.child.once('message', resolve).send(job);
  });
  idle.push(worker);
  return result;
}

function runInNewProcess(entry, { args, cwd, env }, input) {
  return new Promise((resolve) => {
    const options = { cwd, env, maxBuffer: Infinity };
    const child = execFile(process.execPath, [entry, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

/**
 * Runs the built command or action. Starting it costs more than most runs do, so a worker that has run it before is
 * used, unless the run is `fresh`, has standard input, or sets a variable that Node reads only as it starts.
 */
export function runEntry(entry, { input, fresh, ...job }) {
  const setsUpNode = Object.keys(job.env).some((name) => /^NODE_/.test(name) && job.env[name] !== process.env[name]);
  const needsProcess = fresh || setsUpNode || input !== undefined;
  return needsProcess ? runInNewProcess(entry, job, input) : runInWorker({ entry, ...job });
}

/** Calls a function of the built library in a worker, with this process's environment. */
export async function callLibrary(name, options) {
  const { result, error } = await runInWorker({ name, options, cwd: process.cwd(), env: { ...process.env } });
  if (error) throw Object.assign(new Error(), error);
  return result;
}
