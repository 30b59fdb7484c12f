import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** Entry → the workers that wait for a run. */
const idle = {};

function startWorker(entry) {
  const options = { execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] };
  const child = fork(new URL('worker.js', import.meta.url), [entry], options);
  // It ends with this process, and must not keep it alive.
  for (const handle of [child, child.channel, child.stderr]) handle.unref();
  const worker = { child };
  void Promise.all([text(child.stderr), once(child, 'exit')]).then(([stderr, [status, signal]]) => {
    worker.fail?.(new Error(`${entry} ended with ${status ?? signal}: ${stderr}`));
  });
  return worker;
}

async function runInWorker(entry, job) {
  const worker = (idle[entry] ??= []).pop() ?? startWorker(entry);
  const result = await new Promise((resolve, reject) => {
    worker.fail = reject;
    worker.child.once('message', resolve).send(job);
  });
  idle[entry].push(worker);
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
  return fresh || setsUpNode || input !== undefined ? runInNewProcess(entry, job, input) : runInWorker(entry, job);
}
