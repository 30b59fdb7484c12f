// Runs one entry of the bundle again for each message, as if Node had just been started with it.
import { createRequire } from 'node:module';
import { holdPolicy, replaceEnvironment } from './state.js';

const require = createRequire(import.meta.url);
const [node, , entry] = process.argv;

holdPolicy();
// Each run adds its own listeners.
for (const emitter of [process, process.stdout, process.stderr]) emitter.setMaxListeners(0);

process.on('message', ({ args, cwd, env }) => {
  process.chdir(cwd);
  replaceEnvironment(env);
  process.argv = [node, entry, ...args];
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
    if (process.connected) process.send({ status: process.exitCode ?? 0, ...output });
    process.exitCode = undefined;
  });
  delete require.cache[entry];
  require(entry);
});
