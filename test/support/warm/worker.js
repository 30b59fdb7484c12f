// For each message, calls the library, or runs the command or the action as if Node had just been started with it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import './renders.js';
import { replaceEnvironment } from './environment.js';

const compiled = {};
const answer = (message) => process.connected && process.send(message);

/** As `require` would load it for the first time, though it is parsed only once. */
function start(entry) {
  const scope = { require: createRequire(entry), exports: {}, __filename: entry, __dirname: path.dirname(entry) };
  compiled[entry] ??= compileFunction(readFileSync(entry, 'utf8'), Object.keys(scope), { filename: entry });
  compiled[entry](...Object.values(scope));
}

function runEntry({ entry, args }) {
  process.argv = [process.execPath, entry, ...args];
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    process[name].write = (text) => {
      output[name] += text;
      return true;
    };
  }

  // The run is over when Node would exit.
  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel?.ref();
    answer({ status: process.exitCode ?? 0, ...output });
    process.exitCode = undefined;
  });
  start(entry);
}

async function callLibrary({ name, options }) {
  const library = await import('../../../build/index.js');
  try {
    answer({ result: await library[name](options) });
  } catch (error) {
    answer({ error: { ...error, name: error.name, message: error.message, stack: error.stack } });
  }
}

// Each run adds its own listeners.
for (const emitter of [process, process.stdout, process.stderr]) emitter.setMaxListeners(0);

process.on('message', ({ cwd, env, ...job }) => {
  process.chdir(cwd);
  replaceEnvironment(env);
  if (job.entry) runEntry(job);
  else void callLibrary(job);
});
