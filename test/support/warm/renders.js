// Helm takes longer to start than most tests take otherwise, and tests ask it the same thing again and again. So the real
// Helm makes each render once in a run of the tests. A test that puts its own `helm` on PATH sees every call.
import childProcess from 'node:child_process';
import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PassThrough, Readable } from 'node:stream';

const { spawn } = childProcess;
const { TEST_SCRATCH, TEST_TOOL_PATHS } = process.env;
const HELM = JSON.parse(TEST_TOOL_PATHS).helm;

/** Template functions whose answer differs from one render to the next. */
const CHANCE = /\{\{[^}]*\b(?:rand[A-Z]|gen[A-Z]|(?:uuidv4|shuffle|now|ago|keys|values|bcrypt|htpasswd|encryptAES)\b)/;

/** All that Helm will read, wherever it lies. Throws if that may not settle what Helm prints. */
function inputsOf(args, env) {
  const chart = args.at(-1);
  const files = readdirSync(chart, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const contents = files.map((entry) => {
    const file = path.join(entry.parentPath, entry.name);
    if (!entry.isFile() || file.endsWith('.tgz')) throw new Error('A link or a package');
    return [path.relative(chart, file), readFileSync(file, 'latin1')];
  });
  const flags = args
    .slice(0, -1)
    .map((arg) => (arg.startsWith('--values=') ? readFileSync(arg.slice(9), 'latin1') : arg));
  if (CHANCE.test([flags, contents].join())) throw new Error('Left to chance');
  return [
    flags,
    contents.sort(),
    Object.entries(env).filter(([name]) => /^(?:HELM_(?!.*_HOME$)|GOMEMLIMIT)/.test(name)),
  ];
}

function fileFor(args, env) {
  try {
    const inputs = JSON.stringify(inputsOf(args, env));
    return path.join(TEST_SCRATCH, `render-${createHash('sha256').update(inputs).digest('hex')}`);
  } catch {
    return undefined;
  }
}

function record(child, file) {
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (bytes) => (output[name] += bytes.toString('latin1')));
  return child.once('close', (exitCode) => {
    const wasCutShort = exitCode === null || !child.stdout.readableEnded;
    // A complaint that names a path holds only there.
    if (wasCutShort || /(?:^|[\s"'])\/\w/.test(output.stderr)) return;
    writeFileSync(`${file}.${process.pid}`, JSON.stringify({ ...output, exitCode }));
    renameSync(`${file}.${process.pid}`, file);
  });
}

function replay(file) {
  const { exitCode, ...output } = JSON.parse(readFileSync(file, 'utf8'));
  const [stdout, stderr] = [output.stdout, output.stderr].map((text) => Readable.from(Buffer.from(text, 'latin1')));
  const child = Object.assign(new EventEmitter(), { stdin: new PassThrough(), stdout, stderr, exitCode, kill() {} });
  setImmediate(() => child.emit('close', exitCode));
  return child;
}

childProcess.spawn = (program, args, options) => {
  const file = program === HELM && args[0] === 'template' && fileFor(args, options.env);
  if (!file) return spawn(program, args, options);
  return existsSync(file) ? replay(file) : record(spawn(program, args, options), file);
};
