// The config and the workflow that init writes.
import { partition } from 'es-toolkit';
import { stringify } from 'yaml';
import { plainLine } from '../../report/escape.ts';
import { listSome } from '../../support/words.ts';
import type { SurveyedSource } from './survey.ts';

export interface ClusterFolder {
  folder: string;
  /** The profile that is named after it. */
  profile?: string;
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

const clusterLines = ({ folder, profile }: ClusterFolder) => [
  `  - path: ${scalar(folder)}`,
  profile
    ? `    profiles: ${scalar(profile)}`
    : '    # profiles: [] # those above that describe this cluster; by default, all',
];

export function configText(profiles: string[], found: SurveyedSource[], clusters: ClusterFolder[]): string {
  const [needy, plain] = partition(found, ({ needsValues }) => needsValues !== undefined);
  const names = listSome(plain.filter(({ name, cluster }) => !cluster && name !== '.').map(({ name }) => name));
  const search = `  - . # finds ${names && `${plainLine(names)}, and `}whatever is added later`;
  return [
    'version: 1',
    '',
    '# The clusters to check against: presets (`arch-lint profile list`) or profile files.',
    'profiles:',
    ...profiles.map((name) => `  - ${scalar(name)}`),
    '',
    'sources:',
    ...clusters.filter(({ folder }) => folder !== '.').flatMap(clusterLines),
    ...needy.flatMap(stubLines),
    ...(needy.some(({ name }) => name === '.') ? [] : [search]),
    '',
  ].join('\n');
}

/** `inputs` are the action's, beside only-new. */
export const workflowText = (inputs: { comment?: true; config?: string }) => `name: arch-lint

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
${stringify({ 'only-new': true, ...inputs }, { version: '1.1' }).replace(/^(?=.)/gm, '          ')}`;
