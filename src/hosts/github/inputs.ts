import { getInput } from '@actions/core';
import type { CheckOptions } from '../../model/api.ts';
import { FAIL_ON } from '../../model/levels.ts';
import { InputError } from '../../support/errors.ts';
import { suggest } from '../../support/words.ts';

export type Inputs = ReturnType<typeof readInputs>;

// An input that is left empty is undefined, so that the config file has its say.
const text = (name: string) => getInput(name) || undefined;

function list(name: string, separator = /[\n,]/): string[] | undefined {
  const items = getInput(name)
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
  return items.length > 0 ? items : undefined;
}

function choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
  const value = text(name);
  if (value === undefined) return undefined;
  const chosen = choices.find((candidate) => candidate === value.toLowerCase());
  if (!chosen) throw new InputError(`The input ${name} cannot be "${value}". ${suggest(value, choices)}`);
  return chosen;
}

function flag(name: string): boolean | undefined {
  const value = choice(name, ['true', 'false']);
  return value && value === 'true';
}

function checkOptions(): CheckOptions {
  const paths = list('paths');
  if (paths?.includes('-')) {
    throw new InputError('An action has no standard input. Write the manifests to a file, and name that in paths.');
  }
  return {
    paths,
    profiles: list('profiles'),
    arches: list('arches'),
    taints: list('taints'),
    values: list('values'),
    // Commas are part of Helm's own syntax for these.
    set: list('set', /\n/),
    setString: list('set-string', /\n/),
    namespace: text('namespace'),
    releaseName: text('release-name'),
    appVersion: text('app-version'),
    kubeVersion: list('kube-version'),
    images: text('images'),
    built: list('built'),
    offline: flag('offline'),
    requireImages: flag('require-images'),
    deep: flag('deep'),
    archTables: list('arch-tables'),
    policies: list('policy'),
    base: text('base'),
    upgradeFrom: text('upgrade-from'),
    failOn: choice('fail-on', FAIL_ON),
    config: text('config'),
    fixes: flag('fixes'),
    explore: flag('explore'),
    shard: text('shard'),
    cache: flag('cache'),
    limits: list('limits'),
  };
}

export function readInputs() {
  const token = text('github-token');
  // Helm and the other programs that a check starts have no use for it.
  delete process.env['INPUT_GITHUB-TOKEN'];
  return {
    check: checkOptions(),
    token,
    comment: flag('comment') ?? false,
    verbose: flag('verbose') ?? false,
    onlyNew: flag('only-new') ?? false,
    onlyChanged: flag('only-changed') ?? false,
    sarifFile: text('sarif-file'),
    matrixFile: text('matrix-file'),
    name: text('name'),
  };
}
