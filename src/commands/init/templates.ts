import { stringify } from 'yaml';

export interface SurveyedSource {
  name: string;
  /** Why it cannot be checked with its defaults. */
  needsValues?: string;
}

const scalar = (text: string) => stringify(text, { version: '1.1', lineWidth: 0, blockQuote: false }).trimEnd();

function sourceLines({ name, needsValues }: SurveyedSource): string[] {
  if (needsValues === undefined) return [`  - ${scalar(name)}`];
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

export function configText(profiles: string[], sources: SurveyedSource[]): string {
  return [
    'version: 1',
    '',
    '# The clusters to check against: presets (`arch-lint profile list`) or profile files.',
    'profiles:',
    ...profiles.map((name) => `  - ${scalar(name)}`),
    '',
    'sources:',
    ...sources.flatMap(sourceLines),
    ...(sources.some(({ name }) => name === '.') ? [] : ['  - . # also finds those added later']),
    '',
  ].join('\n');
}

/** `config` is given when the config is not at the top of the repository. */
export function workflowText(config?: string): string {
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
