import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { check } from './library.js';
import { PROJECT } from './tools.js';
import { runEntry } from './warm/run.js';

export const CLI = path.join(PROJECT, 'build/cli.js');
export const APP_IMAGE = 'example.com/app:1';
export const X86_IMAGE = 'example.com/x86:1';

// The last two spare each repository its sample hooks, and each commit a process.
const GIT_SETTINGS = [
  'user.name=test',
  'user.email=test@example.com',
  'init.templateDir=',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

const API_VERSIONS = { Pod: 'v1', Job: 'batch/v1', CronJob: 'batch/v1' };

/** A workload around a pod spec. Containers get a name and a multi-arch image unless they have their own. */
export function workload({ kind = 'Deployment', name = 'app', metadata, pod = {}, ...spec } = {}) {
  const complete = (list, prefix) =>
    list?.map((own, index) => ({ name: `${prefix}${index}`, image: APP_IMAGE, ...own }));
  const podSpec = {
    ...(kind.endsWith('Job') && { restartPolicy: 'Never' }),
    ...pod,
    initContainers: complete(pod.initContainers, 'init'),
    containers: complete(pod.containers ?? [{}], 'main'),
  };
  const labels = { app: name };
  const template = { metadata: { labels }, spec: podSpec };
  const specs = {
    Pod: podSpec,
    Job: { ...spec, template },
    CronJob: { schedule: '0 3 * * *', jobTemplate: { spec: { ...spec, template } } },
  };
  return {
    apiVersion: API_VERSIONS[kind] ?? 'apps/v1',
    kind,
    metadata: { name, labels, ...metadata },
    spec: specs[kind] ?? { ...spec, selector: { matchLabels: labels }, template },
  };
}

/** YAML for a value; an array becomes one document for each item. */
export function toYaml(value) {
  return [value]
    .flat()
    .map((item) => stringify(item, { aliasDuplicateObjects: false, version: '1.1' }))
    .join('---\n');
}

/** An image lock that knows APP_IMAGE, X86_IMAGE and `images` (reference → platforms). */
export function lock(images = {}) {
  const all = { [APP_IMAGE]: ['linux/amd64', 'linux/arm64', 'linux/arm/v7'], [X86_IMAGE]: ['linux/amd64'], ...images };
  return {
    version: 1,
    images: Object.fromEntries(Object.entries(all).map(([name, platforms]) => [name, { platforms }])),
  };
}

export function chartYaml(name = 'demo', more = {}) {
  return { apiVersion: 'v2', name, version: '1.0.0', ...more };
}

/** A user's folder with an image lock and `files` (path → text, bytes, or a value to write as YAML). */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(path.join(process.env.TEST_SCRATCH, 'project-')));
  const self = {
    dir,
    path: (file) => path.join(dir, file),
    read: (file) => readFileSync(self.path(file), 'utf8'),
    lineAt: ({ file, line }) => self.read(file).split('\n')[line - 1],
    write(more) {
      for (const [file, content] of Object.entries(more)) {
        if (content === undefined) continue;
        mkdirSync(path.dirname(self.path(file)), { recursive: true });
        writeFileSync(
          self.path(file),
          typeof content === 'string' || Buffer.isBuffer(content) ? content : toYaml(content),
        );
      }
      return self;
    },
    git: (...args) =>
      execFileSync('git', [...GIT_SETTINGS, ...args], {
        cwd: dir,
        encoding: 'utf8',
        stdio: 'pipe',
      }).trim(),
    /** Makes it a repository whose one commit has all its files. */
    commitAll() {
      self.git('init', '-q', '-b', 'main');
      self.git('add', '-A');
      self.git('commit', '-qm', 'Base');
      return self;
    },
    /** Runs the built command. */
    run: (args, { env, ...how } = {}) => runEntry(CLI, { args, cwd: dir, env: { ...process.env, ...env }, ...how }),
    /** The built command's JSON report, offline. */
    async check(...args) {
      const { stdout, stderr } = await self.run([...args, '--offline', '--format', 'json']);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
  };
  return self.write({ 'arch-lint.lock.yaml': lock(), ...files });
}

/** Checks objects on a profile (a preset's name, or its content) with the library, which is quicker than the command. */
export async function checkObjects(profile, objects, { images, ...options } = {}) {
  const isPreset = typeof profile === 'string';
  const files = {
    'app.yaml': objects,
    'arch-lint.lock.yaml': lock(images),
    'cluster.yaml': isPreset ? undefined : profile,
  };
  const folder = project(files);
  const profiles = [isPreset ? profile : 'cluster.yaml'];
  const report = await check({
    cwd: folder.dir,
    paths: ['app.yaml'],
    profiles,
    offline: true,
    fixes: false,
    cache: false,
    ...options,
  });
  expect(report.failures).toEqual([]);
  // Rego's $"..." prints this for a missing value.
  expect(JSON.stringify(report)).not.toContain('<undefined>');
  return { ...report, lineAt: folder.lineAt };
}
