import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CheckOptions } from '../model/api.ts';
import { FAIL_ON } from '../model/levels.ts';
import type { Settings } from '../model/settings.ts';
import { assertNoLinkOut } from '../support/disk.ts';
import { InputError } from '../support/errors.ts';
import { parseLimits } from '../support/limits.ts';
import { displayPath, repositoryRoot } from '../support/paths.ts';
import { suggest } from '../support/words.ts';
import { parseBuilt } from './built.ts';
import { chooseProfiles } from './choose-profiles.ts';
import type { Locate } from './config-reader.ts';
import type { Config } from './config.ts';
import { readCustomPolicies } from './policies/custom.ts';
import { builtInRules, ruleNamed } from './policies/rules.ts';
import { parseShard } from './shard.ts';
import { upgradeFromOption } from './upgrade-from.ts';

export const CONFIG_FILES = ['.arch-lint.yaml', '.arch-lint.yml'] as const;
const LOCK_FILE = 'arch-lint.lock.yaml';

const given = <Item>(list: Item[] | undefined) => (list?.length ? list : undefined);

function defaultFile(cwd: string, name: string, folder = cwd): string {
  const file = path.resolve(cwd, name);
  assertNoLinkOut(file, repositoryRoot(cwd, folder), name);
  return file;
}

/** The schema takes zod in its full form, a heavy library that a run with no config has no use for. */
export async function configAt(file: string, cwd: string, locate?: Locate): Promise<Config> {
  // eslint-disable-next-line no-restricted-syntax
  return (await import('./config.ts')).readConfig(file, cwd, locate);
}

async function loadConfig(named: string | undefined, cwd: string, locate: Locate): Promise<Partial<Config>> {
  const read = (file: string) => configAt(locate(file), cwd, locate);
  if (named !== undefined) return read(path.resolve(cwd, named));
  const present = CONFIG_FILES.filter((name) => existsSync(locate(path.join(cwd, name))));
  const isMoved = (name: string) => locate(path.join(cwd, name)) !== path.join(cwd, name);
  const [used, unread] = present.some(isMoved) ? present.filter(isMoved) : present;
  if (!used) return {};
  const config = await read(defaultFile(cwd, used));
  if (!unread) return config;
  const message = `This file is ignored, because ${used} is read in its place. Merge the two.`;
  return { ...config, notes: [{ message, location: { file: unread } }, ...config.notes] };
}

/** The lock beside the config comes first, so that a run from its folder and one from the top read the same. */
function defaultLock(cwd: string, { folder = cwd }: Partial<Config>, locate: Locate): string {
  const beside = path.join(folder, LOCK_FILE);
  if (folder === cwd || !existsSync(locate(beside))) return locate(defaultFile(cwd, LOCK_FILE));
  return locate(defaultFile(cwd, displayPath(cwd, beside), folder));
}

/** Merges the options with the config file, and reads the profiles and policies that they name. */
export async function resolveSettings(options: CheckOptions, locate: Locate = (file) => file): Promise<Settings> {
  const cwd = path.resolve(options.cwd ?? '.');
  const absolute = (files: string[] | undefined) => given(files)?.map((file) => locate(path.resolve(cwd, file)));
  const limits = parseLimits(options.limits ?? []);
  const config = await loadConfig(options.config, cwd, locate);
  const named = given(options.paths)?.map((item) =>
    item === '-' || item.startsWith('oci://') ? item : path.resolve(cwd, item),
  );
  const configured = given(config.sources)?.map((source) => source.path);
  const paths = named ?? configured ?? (given(options.archTables) ? [] : [cwd]);
  const archTables = absolute(options.archTables) ?? (named ? [] : (config.archTables ?? []));
  const { profiles, configuredSources, notes } = await chooseProfiles(options, config, [...paths, ...archTables], cwd);

  const failOn = options.failOn ?? config.failOn ?? 'error';
  if (!FAIL_ON.includes(failOn)) throw new InputError(`fail-on cannot be "${failOn}". ${suggest(failOn, FAIL_ON)}`);

  const policyPaths = absolute(options.policies) ?? given(config.policies);
  const policies = policyPaths ? await readCustomPolicies(policyPaths, cwd) : [];
  const rules = [...builtInRules(), ...policies.flatMap((policy) => policy.rules)];
  for (const { id, location } of config.ruleMentions ?? []) ruleNamed(id, rules, location);
  for (const { ruleLocations = {} } of profiles) {
    for (const [id, location] of Object.entries(ruleLocations)) ruleNamed(id, rules, location);
  }

  // --no-fixes turns off every search that takes further renders.
  const probes = options.fixes ?? true;
  // Whoever gives values installs the chart, and wants to hear of that install alone.
  const installs = Boolean(options.values?.length);

  return {
    cwd,
    options,
    paths,
    stdin: options.stdin,
    configFile: config.file,
    configuredSources,
    standIns: config.standIns ?? [],
    exclude: { root: config.folder ?? cwd, patterns: config.exclude ?? [] },
    helm: {
      valueFiles: absolute(options.values) ?? [],
      set: options.set ?? [],
      setString: options.setString ?? [],
      namespace: options.namespace,
      releaseName: options.releaseName,
      appVersion: options.appVersion,
    },
    archTables,
    profiles,
    images: {
      built: (options.built ?? []).map((text) => parseBuilt(text, cwd)),
      lockFile: options.images
        ? locate(path.resolve(cwd, options.images))
        : (config.imageLock ?? defaultLock(cwd, config, locate)),
      lockRequired: Boolean(options.images ?? config.imageLock),
      declared: config.images ?? [],
      mirrors: config.mirrors ?? {},
      deep: options.deep ?? false,
    },
    workloads: { kinds: config.workloadKinds ?? [], spawned: config.spawnedPods ?? [] },
    policies,
    policyPaths: policyPaths ?? [],
    rules,
    levels: config.rules ?? {},
    tests: config.tests ?? 'warning',
    ignores: config.ignores ?? [],
    failOn,
    requireImages: options.requireImages ?? config.requireImages ?? false,
    offline: options.offline ?? false,
    fixes: probes,
    traceValues: probes,
    checkGivenValues: probes,
    explore: {
      wanted: options.explore ?? (config.explore === 'off' || !probes || installs ? false : undefined),
      level: config.explore === 'error' ? 'error' : 'warning',
    },
    cache: options.cache ?? true,
    base: options.base,
    upgradeFrom: options.upgradeFrom === undefined ? config.upgradeFrom : upgradeFromOption(options.upgradeFrom, cwd),
    changed: options.changed,
    shard: options.shard === undefined ? undefined : parseShard(options.shard),
    limits,
    notes: [...notes, ...(config.notes ?? [])],
    onProgress: options.onProgress,
  };
}
