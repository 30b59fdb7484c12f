import { type Command, Option } from 'commander';
import type { CheckOptions } from '../../model/api.ts';
import { FAIL_ON } from '../../model/levels.ts';
import { parseLimits } from '../../support/limits.ts';
import { readStandardInput, withProgress } from './terminal.ts';

/** What commander makes of the options below. */
export type CheckFlags = Omit<CheckOptions, 'profiles' | 'arches' | 'taints' | 'archTables' | 'policies' | 'limits'> &
  Partial<Record<'profile' | 'arch' | 'taint' | 'archTable' | 'policy' | 'limit', string[]>>;

export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];
const commaSeparated = (value: string, earlier: string[] = []) =>
  earlier.concat(value.split(',').map((item) => item.trim()));

/** The options that say what to check and against what, shared by check, fix, matrix and lock. */
export function addCheckOptions(command: Command): Command {
  return command
    .argument(
      '[paths...]',
      'chart folder or .tgz, oci:// chart, Kustomize folder, manifest, folder to search, or - for standard input',
    )
    .option('-p, --profile <name|file>', 'a preset or a profile file; repeatable', repeatable)
    .option('--arch <list>', 'in place of a profile: one pool for each arch', commaSeparated)
    .option('--taint <key[=value]:effect>', 'a taint on every pool of that cluster; repeatable', repeatable)
    .option('-f, --values <file>', 'a values file, as in Helm; repeatable', commaSeparated)
    .option('--set <key=value>', 'a value, as in Helm; repeatable', repeatable)
    .option('--set-string <key=value>', 'a string value, as in Helm; repeatable', repeatable)
    .option('-n, --namespace <name>', "the release's namespace (default: default)")
    .option('--release-name <name>', "the release's name (default: release-name)")
    .option('--app-version <version>', 'render each chart as if it were packaged with this appVersion')
    .option(
      '--kube-version <version>',
      "overrides the profiles' Kubernetes version; repeatable, to check each profile at each",
      commaSeparated,
    )
    .option('--images <file>', 'the image lock (default: arch-lint.lock.yaml, if there)')
    .option(
      '--built <[name=]path>',
      'an image built here, as an OCI layout or from docker save; repeatable',
      repeatable,
    )
    .option('--offline', 'use no network at all')
    .option('--require-images', 'an unverified image is exit 2')
    .option('--deep', "also read each entrypoint's executable from the image's layers")
    .option(
      '--arch-table <file>',
      'look for per-architecture tables in this YAML file; with no path and no sources in the config, check nothing else; repeatable',
      repeatable,
    )
    .option('--policy <dir|file>', 'your own Rego, or a bundle built from it; repeatable', repeatable)
    .option('--base <ref>', 'report only what is new since this git ref')
    .option('--upgrade-from <ref|chart>', 'the version to upgrade from (default: the base)')
    .option('--changed <ref>', 'check only the sources whose inputs differ from this git ref')
    .addOption(
      new Option('--fail-on <level>', 'the mildest level that fails the run (default: error)').choices(FAIL_ON),
    )
    .option('--config <file>', 'the config (default: .arch-lint.yaml, if there)')
    .option('--no-fixes', 'look for no fixes, and do not trace findings to values')
    .option(
      '--explore',
      "also check what a chart's switches turn on (default: for a chart folder, without -f or --no-fixes)",
    )
    .option('--no-explore', 'check only the declared scenarios')
    .option('--shard <i/n>', 'check only the Ith of N shares of the sources')
    .option('--no-cache', 'neither read nor write cached answers')
    .option('--limit <name=number>', 'raise a limit on input; repeatable', repeatable);
}

/** Runs a command that takes these options. */
export async function runWith<Result>(
  paths: string[],
  flags: CheckFlags,
  run: (options: CheckOptions) => Promise<Result>,
) {
  const { profile, arch, taint, archTable, policy, limit, ...alike } = flags;
  return withProgress(run, {
    ...alike,
    paths: paths.length > 0 ? paths : undefined,
    stdin: paths.includes('-') ? await readStandardInput(parseLimits(limit ?? [])) : undefined,
    profiles: profile,
    arches: arch,
    taints: taint,
    archTables: archTable,
    policies: policy,
    limits: limit,
  });
}
