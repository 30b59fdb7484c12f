import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { resolveSettings } from '../../config/resolve.ts';
import { createImageResolver } from '../../images/resolver.ts';
import type { CheckOptions } from '../../model/api.ts';
import type { Installation, Settings } from '../../model/settings.ts';
import type { Source } from '../../model/release.ts';
import { readText, statOf } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { isInside, outsideReason } from '../../support/paths.ts';
import type { RunContext } from '../run/context.ts';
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

const moved = ({ root, tree }: BaseTree, file: string) =>
  path.isAbsolute(file) && isInside(root, file) ? path.join(tree, path.relative(root, file)) : undefined;

/** The base's copy of a file, if it has one. */
export function atBase(base: BaseTree, file: string): string | undefined {
  const copy = moved(base, file);
  return copy && existsSync(copy) ? copy : undefined;
}

/** A values file that the change adds is left out; one that git does not track is the same on both sides. */
function valuesAtBase<Values extends Installation>(base: BaseTree, values: Values): Values {
  const valueFiles = values.valueFiles.flatMap(
    (file) => atBase(base, file) ?? (base.changed.includes(file) ? [] : file),
  );
  return { ...values, valueFiles, inlineValues: [] };
}

function unlessBroken(error: unknown): undefined {
  if (error instanceof InputError) return undefined;
  throw error;
}

/** What the same options meant at the base, if they could be used there. */
function ownSettings(base: BaseTree, { context, options }: Head, cwd: string): Promise<Settings | undefined> {
  const move = (file: string) => {
    const absolute = path.resolve(context.settings.cwd, file);
    return existsSync(absolute) ? (atBase(base, absolute) ?? absolute) : file;
  };
  const [profiles, policies] = [options.profiles?.map(move), options.policies?.map(move)];
  return resolveSettings({ ...options, cwd, profiles, policies, config: options.config && move(options.config) }).catch(
    unlessBroken,
  );
}

/**
 * The run that checks the base. Sources, values, scenarios, profiles and the lock are the base's where it has them,
 * so that an edit to any of them shows. Rules, levels and ignores are today's.
 */
export async function baseContext(base: BaseTree, head: Head): Promise<RunContext> {
  const { settings } = head.context;
  const cwd = path.join(base.tree, path.relative(base.root, settings.cwd));
  const own = await ownSettings(base, head, cwd);
  // A chart in a registry is as old as its address.
  const oldPathOf = (target: string) =>
    target.startsWith('oci://') && own?.paths.includes(target) ? target : atBase(base, target);
  const pathsOf = (tables: boolean) =>
    head.sources.flatMap((source) => ((source.kind === 'arch-table') === tables ? (oldPathOf(source.path) ?? []) : []));
  const todaysSources = settings.configuredSources.map((source) => ({
    ...valuesAtBase(base, source),
    path: moved(base, source.path) ?? source.path,
    scenarios: source.scenarios.map((scenario) => valuesAtBase(base, scenario)),
  }));
  const then: Settings = {
    ...settings,
    cwd,
    paths: pathsOf(false),
    archTables: pathsOf(true),
    helm: valuesAtBase(base, settings.helm),
    configuredSources: own?.configuredSources.length ? own.configuredSources : todaysSources,
    profiles: settings.profiles.map((profile) => own?.profiles.find(({ name }) => name === profile.name) ?? profile),
    onProgress: undefined,
  };

  const { lockFile } = settings.images;
  const oldLock = atBase(base, lockFile);
  const context = { ...head.context, settings: then };
  if (!oldLock || (existsSync(lockFile) && readText(oldLock) === readText(lockFile))) return context;
  try {
    const images = { ...then.images, lockFile: oldLock };
    return { ...context, resolveImage: createImageResolver({ ...then, images }) };
  } catch (error) {
    return unlessBroken(error) ?? context;
  }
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
