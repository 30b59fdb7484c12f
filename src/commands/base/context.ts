import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { pick, uniq } from 'es-toolkit';
import type { Locate } from '../../config/config-reader.ts';
import { isPreset } from '../../config/profile/catalog.ts';
import { resolveSettings } from '../../config/resolve.ts';
import type { CheckOptions } from '../../model/api.ts';
import type { Source } from '../../model/release.ts';
import type { Installation, Settings } from '../../model/settings.ts';
import { readText, statOf } from '../../support/disk.ts';
import { displayPath, isInside, isRemote, outsideReason } from '../../support/paths.ts';
import { createContext, type RunContext } from '../run/context.ts';
import type { CheckSources } from '../run/result.ts';

export interface Head {
  sources: Source[];
  context: RunContext;
  options: CheckOptions;
  checkSources: CheckSources;
}

export interface BaseTree {
  /** The checkout, and the folder that holds the base's files. */
  root: string;
  tree: string;
  /** Tracked files that differ between the two. */
  changed: string[];
}

/** The file in `to` that stands where this one does in `from`, if it is there and is no link out. */
function counterpart(file: string, from: string, to: string): string | undefined {
  if (!path.isAbsolute(file) || !isInside(from, file)) return undefined;
  const other = path.join(to, path.relative(from, file));
  return existsSync(other) && !outsideReason(other, to) ? other : undefined;
}

/** The base's copy of a file, if it has one. */
const atBase = ({ root, tree }: BaseTree, file: string) => counterpart(file, root, tree);

/** The base's copy of a file. One that the base lacks, such as a generated one or a first config, is the checkout's. */
function locatorFor(base: BaseTree): Locate {
  return (file) => {
    if (!isInside(base.tree, file)) return atBase(base, file) ?? file;
    return existsSync(file) ? file : (counterpart(file, base.tree, base.root) ?? file);
  };
}

/** What the run's options mean at the base. Throws an InputError if they cannot be used there. */
async function ownSettings(base: BaseTree, { context, options }: Head): Promise<Settings> {
  const { cwd } = context.settings;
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

/** All that the answers about images depend on. */
function imageFacts({ images: { lockFile, ...others } }: Settings): unknown {
  return [others, existsSync(lockFile) && readText(lockFile)];
}

/**
 * The run that checks the base. It starts from the base's own settings, so whatever feeds a verdict is the base's
 * without being listed here. Throws an InputError if the base's config, a profile or its lock cannot be used.
 */
export async function baseContext(base: BaseTree, head: Head): Promise<RunContext> {
  const { settings } = head.context;
  const own = await ownSettings(base, head);
  // A chart in a registry is as old as its address, unless the config names it.
  const oldPathOf = ({ path: target, name }: Source) => {
    if (!isRemote(target)) return atBase(base, target);
    return (
      own.configuredSources.find((source) => source.name === name)?.path ?? own.paths.find((old) => old === target)
    );
  };
  const pathsOf = (tables: boolean) =>
    uniq(
      head.sources.flatMap((source) => ((source.kind === 'arch-table') === tables ? (oldPathOf(source) ?? []) : [])),
    );
  const then: Settings = {
    ...own,
    ...pick(settings, JUDGEMENT),
    // Only what is checked today has findings to compare.
    paths: pathsOf(false),
    archTables: pathsOf(true),
    profiles: own.profiles.filter(({ name }) => settings.profiles.some((profile) => profile.name === name)),
    onProgress: undefined,
  };
  const sharesImages = isDeepStrictEqual(imageFacts(then), imageFacts(settings));
  const context = createContext(then);
  const { resolveImage } = sharesImages ? head.context : context;
  return { ...context, policy: head.context.policy, resolveImage };
}

const DECLARATIONS = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

/** A local dependency may have been packaged after an edit, so its archive says nothing of the base. */
function hasSameRemoteDependencies(base: BaseTree, chart: string): boolean {
  return DECLARATIONS.map((name) => path.join(chart, name)).every((file) => {
    if (base.changed.includes(file) || outsideReason(file, base.root)) return false;
    return !statOf(file)?.isFile() || !readText(file).includes('file://');
  });
}

/** Gives the base the archives that `helm dependency build` left in the checkout, since git does not hold them. */
export function lendDependencies(base: BaseTree, sources: Source[]): void {
  for (const { kind, path: chart } of sources) {
    const copy = kind === 'chart' && atBase(base, chart);
    const own = path.join(chart, 'charts');
    if (!copy || !statOf(own)?.isDirectory() || outsideReason(own, base.root)) continue;
    const lent = path.join(copy, 'charts');
    if (outsideReason(lent, base.tree) || !hasSameRemoteDependencies(base, chart)) continue;
    for (const entry of readdirSync(own, { withFileTypes: true })) {
      const [from, to] = [path.join(own, entry.name), path.join(lent, entry.name)];
      if (!entry.isFile() || !entry.name.endsWith('.tgz') || base.changed.includes(from) || existsSync(to)) continue;
      mkdirSync(lent, { recursive: true });
      copyFileSync(from, to);
    }
  }
}
