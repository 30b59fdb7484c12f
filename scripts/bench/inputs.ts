import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { createContext } from '../../src/commands/run/context.ts';
import type { SourceResult } from '../../src/commands/run/result.ts';
import { checkSources } from '../../src/commands/run/sources.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import type { Source } from '../../src/model/release.ts';
import { distinctPlatforms, parsePlatform } from '../../src/model/platform.ts';
import { discover } from '../../src/sources/discover.ts';

const PLATFORMS = ['linux/amd64', 'linux/arm64'];

/** Copies of the example chart without its arch pins. Returns their folder. */
export function generateCharts(scratch: string, count: number): string {
  const folder = path.join(scratch, 'generated');
  const values = readFileSync('examples/shop/values.yaml', 'utf8').replace(/kubernetes\.io\/arch: \w+/g, 'tier: apps');
  for (let index = 0; index < count; index++) {
    const chart = path.join(folder, `chart-${index}`);
    cpSync('examples/shop', chart, { recursive: true });
    writeFileSync(path.join(chart, 'values.yaml'), `${values}copy: ${index}\n`);
  }
  return folder;
}

export function copyInto(scratch: string, folder: string, name: string): string {
  mkdirSync(path.dirname(path.join(scratch, name)), { recursive: true });
  cpSync(folder, path.join(scratch, name), {
    recursive: true,
    dereference: true,
    filter: (file) => path.basename(file) !== '.git',
  });
  return name;
}

/** Checks the paths on amd64 as if every image were multi-arch, and writes a lock that says so. */
export async function lockImages(cwd: string, paths: string[]): Promise<{ source: Source; result: SourceResult }[]> {
  const settings = await resolveSettings({
    cwd,
    paths,
    profiles: ['amd64'],
    offline: true,
    fixes: false,
    explore: true,
    cache: false,
  });
  const platforms = distinctPlatforms(PLATFORMS.map(parsePlatform));
  const context = createContext({
    ...settings,
    images: { ...settings.images, declared: [{ pattern: '*', platforms, location: { file: '' } }] },
  });
  const images = new Set<string>();
  const resolveImage = async (reference: string) => {
    const answer = await context.resolveImage(reference);
    if (answer.status === 'known') images.add(reference);
    return answer;
  };
  const { sources } = await discover(settings);
  const results = await checkSources(sources, { ...context, resolveImage });
  const lock = {
    version: 1,
    images: Object.fromEntries([...images].sort().map((image) => [image, { platforms: [...PLATFORMS] }])),
  };
  writeFileSync(path.join(cwd, 'arch-lint.lock.yaml'), stringify(lock));
  return results.map(({ source, now }) => ({ source, result: now }));
}

/** Copies the folders into `cwd`, locks their images, and tells which of their charts have no error on amd64. */
export async function cleanCharts(cwd: string, folders: string[]) {
  const all = await lockImages(
    cwd,
    folders.map((folder, index) => copyInto(cwd, folder, `charts/${index}`)),
  );
  const [first, ...others] = all
    .filter(({ source, result }) => result.checked && result.scenarios.length === source.scenarios.length)
    .filter(({ result }) => !result.findings.some(({ level }) => level === 'error'))
    .map(({ source }) => source);
  if (!first) throw new Error('None of these charts is clean on amd64.');
  return { all: all.map(({ source }) => source), clean: [first, ...others] as const };
}
