import { existsSync } from 'node:fs';
import path from 'node:path';
import { partition, uniq } from 'es-toolkit';
import { stringify } from 'yaml';
import { CONFIG_FILES, resolveSettings } from '../../config/resolve.ts';
import type { CheckOptions } from '../../model/api.ts';
import { wasRendered } from '../../model/checked.ts';
import { mayLackValues } from '../../render/helm/errors.ts';
import { plainLine } from '../../report/escape.ts';
import { placedMessage } from '../../report/wording.ts';
import { discover } from '../../sources/discover.ts';
import { writeAtomically } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath, gitTopLevel, outsideReason } from '../../support/paths.ts';
import { countOf, listSome } from '../../support/words.ts';
import { createContext } from '../run/context.ts';
import { checkSources } from '../run/sources.ts';

export interface SurveyedSource {
  name: string;
  /** Why it cannot be checked with its defaults. */
  needsValues?: string;
  /** Why it cannot be checked, where no values would help. */
  fault?: string;
  /** For a release: the folder of its cluster's entry point. */
  cluster?: string;
}

const scalar = (text: string) => stringify(text, { version: '1.1', lineWidth: 0, blockQuote: false }).trimEnd();

function stubLines({ name, needsValues = '' }: SurveyedSource): string[] {
  const [why] = needsValues.split(/[\r\n\u0085\u2028\u2029]/);
  return [
    `  - path: ${scalar(name)}`,
    `    # ${why?.replace(/\p{Cc}/gu, ' ')}`,
    '    scenarios:',
    '      - name: required-values',
    '        values: [] # files, as for helm -f',
    '        set: [] # KEY=VALUE, as for helm --set',
  ];
}

const clustersOf = (sources: SurveyedSource[]) => uniq(sources.flatMap(({ cluster }) => cluster ?? []));

function clusterLines(folder: string): string[] {
  return [
    `  - path: ${scalar(folder)}`,
    '    # profiles: [] # those above that describe this cluster; by default, all',
  ];
}

function configText(profiles: string[], found: SurveyedSource[]): string {
  const [needy, plain] = partition(
    found.filter(({ cluster }) => cluster === undefined),
    ({ needsValues }) => needsValues !== undefined,
  );
  const names = listSome(plain.map(({ name }) => plainLine(name)).filter((name) => name !== '.'));
  const clusters = clustersOf(found).filter((folder) => folder !== '.');
  return [
    'version: 1',
    '',
    '# The clusters to check against: presets (`arch-lint profile list`) or profile files.',
    'profiles:',
    ...profiles.map((name) => `  - ${scalar(name)}`),
    '',
    'sources:',
    ...clusters.flatMap(clusterLines),
    ...needy.flatMap(stubLines),
    ...(needy.some(({ name }) => name === '.')
      ? []
      : [`  - . # finds ${names && `${names}, and `}whatever is added later`]),
    '',
  ].join('\n');
}

/** `config` is given when the config is not at the top of the repository. */
function workflowText(config?: string): string {
  return `name: arch-lint

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  checks: write
  pull-requests: write

jobs:
  arch-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: org/arch-lint@v1
        with:
          only-new: true
${config === undefined ? '' : `          config: ${scalar(config)}\n`}`;
}

const WORKFLOW = '.github/workflows/arch-lint.yml';

async function survey(options: CheckOptions): Promise<SurveyedSource[]> {
  const settings = await resolveSettings({ ...options, paths: ['.'], fixes: false });
  const { sources } = await discover({ ...settings, offline: true });
  if (sources.length === 0)
    throw new InputError(
      'No chart, Kustomize folder, manifest or release is here. Run init at the top of a repository that has one.',
    );
  // Only whether each source renders matters here, so no registry is asked.
  const run = createContext({ ...settings, explore: { ...settings.explore, wanted: false } }, { lookUpImages: false });
  const results = await checkSources(sources, run);
  return results.map(({ now: { name, checked, failures } }, index) => {
    const fault = failures.find(({ message }) => !mayLackValues(message));
    const { declared } = sources[index] ?? {};
    if (declared) {
      const [failure] = failures;
      return { name, cluster: displayPath(settings.cwd, declared.cluster), fault: failure && placedMessage(failure) };
    }
    if (fault) return { name, fault: placedMessage(fault) };
    const lacksValues = !wasRendered(checked) && sources[index]?.kind === 'chart';
    return {
      name,
      needsValues: lacksValues ? (failures[0]?.message ?? 'Its defaults render no workload.') : undefined,
    };
  });
}

/** Writes the config and the workflow, unless they are there. Returns what to tell the user. */
export async function initialise(options: Pick<CheckOptions, 'profiles' | 'offline'>): Promise<string[]> {
  const cwd = process.cwd();
  const root = gitTopLevel(cwd) ?? cwd;
  const sources = await survey(options);
  const config = path.join(cwd, CONFIG_FILES.find((name) => existsSync(name)) ?? CONFIG_FILES[0]);

  const write = (file: string, text: string) => {
    const name = displayPath(cwd, file);
    if (existsSync(file)) return `Kept ${name}, which already exists.`;
    if (outsideReason(file, root))
      throw new InputError('This leads out of the repository. Remove the link.', { file: name });
    writeAtomically(file, text);
    return `Wrote ${name}.`;
  };
  return [
    `Found ${countOf(sources.length, 'source')}.`,
    ...clustersOf(sources).map(
      (folder) =>
        `${folder} is a cluster's entry point, with ${countOf(sources.filter(({ cluster }) => cluster === folder).length, 'release')}.`,
    ),
    write(config, configText(options.profiles ?? ['multi-arch'], sources)),
    write(path.join(root, WORKFLOW), workflowText(root === cwd ? undefined : displayPath(root, config))),
    ...sources
      .filter(({ needsValues }) => needsValues)
      .map(({ name }) => `${name} needs values: fill in its scenario in the config.`),
    ...sources.flatMap(({ name, fault }) => (fault ? `${name} cannot be checked yet: ${fault}` : [])),
    options.profiles
      ? 'Next, run `arch-lint`.'
      : 'Next, name your clusters under `profiles` in the config, and run `arch-lint`.',
  ];
}
