// Lays a commit out in a folder of its own, and finds the run's sources there.
import { copyFileSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { difference, pick, uniq } from 'es-toolkit';
import type { Locate } from '../../config/config-reader.ts';
import { isPreset } from '../../config/profile/catalog.ts';
import { resolveSettings } from '../../config/resolve.ts';
import type { Source } from '../../model/release.ts';
import type { Installation, Settings } from '../../model/settings.ts';
import { peekAtMetadata, withLocalDependencies } from '../../render/helm/metadata.ts';
import { discover } from '../../sources/discover.ts';
import { statOf } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { displayPath, isInside, isRemote, outsideReason } from '../../support/paths.ts';
import { createScratch } from '../../support/scratch.ts';
import { exportCommit, filesChangedSince, git, untrackedFiles } from '../../support/tools/git.ts';
import { checkoutOf, createContext, type RunContext } from '../run/context.ts';
import { declarerAtBase } from './declarers.ts';
import { renamedSince } from './renamed.ts';

interface BaseTree {
  /** The checkout, and the folder that holds the base's files. */
  root: string;
  tree: string;
  /** Tracked files that differ between the two. */
  changed: string[];
  /** Those that git neither tracks nor ignores. */
  untracked: string[];
}

/** The repository as it was at a commit. */
export interface Base extends BaseTree {
  run: RunContext;
  /** What the run's paths hold there, by name. Some may be gone today. */
  sources: Map<string, Source>;
  remove: () => void;
}

/** A base that cannot be had. */
export interface MissingBase {
  why: string;
  remedy: string;
  remove?: undefined;
}

/** The file in `to` that stands where this one does in `from`, if it is there and is no link out. */
function counterpart(file: string, from: string, to: string): string | undefined {
  if (!path.isAbsolute(file) || !isInside(from, file)) return undefined;
  const other = path.join(to, path.relative(from, file));
  return existsSync(other) && !outsideReason(other, to) ? other : undefined;
}

/** The base's copy of a file, if it has one. */
export const atBase = ({ root, tree }: BaseTree, file: string) => counterpart(file, root, tree);

/** Where one of the base's files stands, or would stand, today. */
export const inWorkingTree = ({ root, tree }: BaseTree, file: string) => path.join(root, path.relative(tree, file));

/** The base's copy of a file. One that the base lacks, such as a generated one or a first config, is the checkout's. */
function locatorFor(base: BaseTree): Locate {
  return (file) => {
    if (!isInside(base.tree, file)) return atBase(base, file) ?? file;
    return existsSync(file) ? file : (counterpart(file, base.tree, base.root) ?? file);
  };
}

/** What the run's options mean at the base. Throws an InputError if they cannot be used there. */
async function ownSettings(base: BaseTree, { cwd, options }: Settings): Promise<Settings> {
  const profiles = options.profiles?.map((name) =>
    isPreset(name) ? name : (atBase(base, path.resolve(cwd, name)) ?? name),
  );
  const own = await resolveSettings({ ...options, profiles }, locatorFor(base));
  const baseCwd = path.join(base.tree, path.relative(base.root, cwd));
  const asItWas = <Values extends Installation>(values: Values): Values => ({
    ...values,
    valueFiles: values.valueFiles.filter((file) => !base.changed.includes(file)),
    inlineValues: values.inlineValues?.map((inline) => ({
      ...inline,
      file: displayPath(baseCwd, path.resolve(cwd, inline.file)),
    })),
  });
  return {
    ...own,
    cwd: baseCwd,
    exclude: { ...own.exclude, root: atBase(base, own.exclude.root) ?? own.exclude.root },
    helm: asItWas(own.helm),
    configuredSources: own.configuredSources.map((source) => ({
      ...asItWas(source),
      scenarios: source.scenarios.map(asItWas),
    })),
  };
}

/** How facts are judged. These alone are today's on both sides, so that a stricter rule does not make old code fail. */
const JUDGEMENT = ['policies', 'rules', 'levels', 'tests', 'ignores', 'explore'] as const;

/** Starts from the base's own settings, so whatever feeds a verdict is the base's without being listed here. */
async function settingsAt(base: BaseTree, settings: Settings): Promise<Settings> {
  const own = await ownSettings(base, settings);
  // A chart in a registry is as old as its address, unless the config names it.
  const oldPathOf = (target: string) => {
    if (!isRemote(target)) return atBase(base, target) ?? [];
    const name = settings.configuredSources.find((source) => source.path === target)?.name ?? target;
    return (
      own.configuredSources.find((source) => source.name === name)?.path ?? own.paths.filter((old) => old === target)
    );
  };
  return {
    ...own,
    ...pick(settings, [...JUDGEMENT, 'limits']),
    paths: settings.paths.flatMap(oldPathOf),
    archTables: settings.archTables.flatMap(oldPathOf),
    profiles: own.profiles.filter(({ name }) => settings.profiles.some((profile) => profile.name === name)),
    onProgress: undefined,
  };
}

const BUILT_DEPENDENCIES = ['*charts/*.tgz', '*Chart.lock', '*requirements.lock'];
const DECLARATIONS = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

/** Gives the base what `helm dependency build` left in the checkout, unless it was built from something that changed. */
function lendDependencies({ root, tree, changed, untracked }: BaseTree, built: string[], settings: Settings) {
  const edited = difference([...changed, ...untracked], built);
  const files = new Files(root, settings);
  for (const file of built) {
    const isArchive = file.endsWith('.tgz');
    const [chart, copy] = [path.resolve(file, isArchive ? '../..' : '..'), path.join(tree, path.relative(root, file))];
    const dependencies = peekAtMetadata(chart, files)?.dependencies ?? [];
    if (!dependencies.some(({ name }) => !isArchive || path.basename(file).startsWith(`${name}-`))) continue;
    const origins = [
      ...DECLARATIONS.map((name) => path.join(chart, name)),
      ...withLocalDependencies(chart, files).slice(1),
    ];
    if (edited.some((one) => origins.some((origin) => one.startsWith(origin) && isInside(origin, one)))) continue;
    if (
      outsideReason(file, root) ||
      outsideReason(copy, tree) ||
      !statOf(file)?.isFile() ||
      lstatSync(copy, { throwIfNoEntry: false })
    )
      continue;
    mkdirSync(path.dirname(copy), { recursive: true });
    copyFileSync(file, copy);
  }
}

async function layOut(ref: string, scratch: string, settings: Settings): Promise<BaseTree | MissingBase> {
  const root = checkoutOf(settings);
  if (root) {
    // The base keeps the checkout's place relative to the working directory, and so every source keeps its name.
    const tree = path.join(scratch, 'tree', isInside(settings.cwd, root) ? path.relative(settings.cwd, root) : '');
    const [isExported, changed, untracked, built] = await Promise.all([
      exportCommit(root, ref, tree, path.join(scratch, 'index')),
      filesChangedSince(root, ref),
      untrackedFiles(root),
      untrackedFiles(root, BUILT_DEPENDENCIES),
    ]);
    if (isExported && changed) {
      const base = { root, tree, changed, untracked };
      lendDependencies(base, built, settings);
      return base;
    }
  }
  if (root && (await git(root, ['rev-parse', '--git-dir'])) === undefined) {
    const remedy = 'Install git. If another user owns the checkout, add it to `safe.directory`.';
    return { why: 'Git cannot read this checkout to find the base', remedy };
  }
  return { why: `The base ${ref} is not in this checkout`, remedy: 'Fetch it first.' };
}

async function sourcesAt(settings: Settings): Promise<Map<string, Source>> {
  const { sources = [] } = settings.profiles.length > 0 ? await discover(settings) : {};
  return new Map(sources.map((source) => [source.name, source]));
}

/** Whoever opens a base removes it afterwards. */
export async function openBase(ref: string, settings: Settings): Promise<Base | MissingBase> {
  const { folder, remove } = createScratch();
  try {
    const tree = await layOut(ref, folder, settings);
    if ('why' in tree) return (remove(), tree);
    const run = createContext(await settingsAt(tree, settings));
    return { ...tree, run, sources: await sourcesAt(run.settings), remove };
  } catch (error) {
    remove();
    if (!(error instanceof InputError)) throw error;
    const file = error.location ? path.basename(error.location.file) : 'configuration';
    return { why: `The base's ${file} cannot be used`, remedy: `At the base: ${error.message}` };
  }
}

/** The base's sources, with those of today that it holds but its search passed over, as its config excluded them. */
export async function earlierSources(base: Base, today: Source[]): Promise<Map<string, Source>> {
  const unmatched = today.filter(({ name, declared }) => !declared && !base.sources.has(name));
  const paths = uniq(unmatched.flatMap((source) => atBase(base, source.path) ?? []));
  const declarers = today
    .filter(({ name, declared }) => declared && !base.sources.has(name))
    .flatMap((source) => declarerAtBase(source, [...base.sources.values()]) ?? [])
    .map((own) => [own.name, own] as const);
  const named = await sourcesAt({ ...base.run.settings, paths, archTables: [] });
  const renamed = await renamedSince([...base.sources.values()], today, base.run.settings);
  return new Map([...named, ...declarers, ...renamed.map((own) => [own.name, own] as const), ...base.sources]);
}

/** The base's sources that today lacks. A release that only has another name is not among them. */
export async function goneSince(base: Base, today: Source[]): Promise<Source[]> {
  const earlier = [...base.sources.values()];
  const names = new Set(today.map(({ name }) => name));
  const renamed = new Set((await renamedSince(earlier, today, base.run.settings)).map(({ declared }) => declared));
  return earlier.filter(({ name, declared }) => !names.has(name) && !renamed.has(declared));
}

/** A base that has none of the run's profiles is not checked, but its releases are still what is installed. */
export async function withSomeProfile(base: Base, { profiles }: Settings): Promise<Base> {
  if (base.run.settings.profiles.length > 0) return base;
  const settings = { ...base.run.settings, profiles };
  return { ...base, run: { ...base.run, settings }, sources: await sourcesAt(settings) };
}
