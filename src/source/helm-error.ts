import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Location } from '../api.ts';
import type { Settings } from '../settings/types.ts';
import { InputError } from '../support/errors.ts';
import { readText } from '../support/files.ts';
import { displayPath } from '../support/paths.ts';
import { parseYaml } from '../support/yaml.ts';
import type { OpenSource, Scenario } from './types.ts';

/** A template as Helm names it, with its line. Only the last place in a chain of includes is at fault. */
const TEMPLATE_LINE = /(?:^|\(|template: )([^\s():"]+\/templates\/[^\n:"]+):(\d+)/gm;
const BAD_OUTPUT = /^YAML parse error on ([^\n:]+):/;
const LONGEST_MESSAGE = 2000;

/** Helm's own words, without its log lines and its advice to debug. */
export function helmMessage(stderr: string): string {
  const start = stderr.search(/^Error: /m);
  const message = start === -1 ? stderr : stderr.slice(start + 'Error: '.length);
  return message.slice(0, LONGEST_MESSAGE).split('\nUse --debug flag')[0]?.trim() ?? '';
}

/** The file in the checkout that a template came from, if there is one. */
function templateFile(source: OpenSource, template: string): string | undefined {
  const inChart = template.slice(template.indexOf('/') + 1);
  const candidates = Object.entries(source.origins ?? { '': source.path }).flatMap(([subfolder, origin]) =>
    subfolder === '' || inChart.startsWith(`${subfolder}/`) ? [path.join(origin, inChart.slice(subfolder.length))] : [],
  );
  return candidates.findLast((file) => path.isAbsolute(file) && existsSync(file));
}

/** Helm gives no reliable line for a values file that does not parse, so read them ourselves. */
function faultInValues(source: OpenSource, scenario: Scenario, settings: Settings): InputError | undefined {
  const own = ['Chart.yaml', 'values.yaml'].map((name) => path.join(source.path, name)).filter(existsSync);
  for (const file of [...own, ...scenario.valueFiles]) {
    const name = displayPath(settings.cwd, file);
    try {
      parseYaml(readText(file, name), { file: name }, settings.limits);
    } catch (error) {
      if (error instanceof InputError) return error;
    }
  }
  return undefined;
}

function locateFault(message: string, source: OpenSource, cwd: string): Location | undefined {
  const places = [...message.matchAll(TEMPLATE_LINE)].map(([, name = '', line]) => ({ name, line: Number(line) }));
  for (const { name, line } of [...places.reverse(), { name: BAD_OUTPUT.exec(message)?.[1], line: undefined }]) {
    const file = name && templateFile(source, name);
    if (file) return { file: displayPath(cwd, file), line };
  }
  return undefined;
}

/** The value that a `required` or a nil pointer was after, where the message or the template's line names just one. */
function missingValue(message: string, location: Location | undefined, cwd: string): string | undefined {
  const named = /at <\$?\.Values\.([\w.]+)>/.exec(message)?.[1];
  if (named || !location?.line) return named;
  const line = readText(path.resolve(cwd, location.file)).split('\n')[location.line - 1] ?? '';
  const [only, ...others] = new Set([...line.matchAll(/\.Values\.([\w.]+)/g)].map(([, value]) => value));
  return line.includes('required') && others.length === 0 ? only : undefined;
}

function remedyFor(message: string, value: string | undefined): string {
  if (message.startsWith('parse error at')) return "Mend the template's syntax.";
  if (BAD_OUTPUT.test(message))
    return 'The template prints invalid YAML. `helm template --debug` shows what it prints.';
  if (message.includes('requires kubeVersion')) return 'Choose another version with --kube-version, or in the profile.';
  if (message.includes('release name')) return 'Choose another with --release-name.';
  if (/--set(?:-string)? data/.test(message)) return 'Write it as Helm does: --set KEY=VALUE.';
  if (!/execution error|executing "|schema/.test(message)) return 'Check the chart with `helm lint`.';
  const flag = `--set ${value ?? 'KEY'}=VALUE`;
  return `If a value is missing, supply it with ${flag} or --values FILE, or in a ci/*-values.yaml file in the chart.`;
}

/** Why a scenario does not render, on the line at fault, with what to do. */
export function helmError(stderr: string, source: OpenSource, scenario: Scenario, settings: Settings): InputError {
  const message = helmMessage(stderr);
  const location = locateFault(message, source, settings.cwd);
  const inValues = !location && /yaml/i.test(message) ? faultInValues(source, scenario, settings) : undefined;
  if (inValues) return inValues;

  // A subchart's values go by other names in its parent.
  const value = /^[^\n]*?\/charts\//.test(message) ? undefined : missingValue(message, location, settings.cwd);
  const reason = (location ? message.replace(/^(?:execution|parse) error at \(.*?\): /, '') : message).trim();
  const subject = scenario.name === 'default' ? 'The chart' : `Scenario ${scenario.name}`;
  return new InputError(`${subject} does not render: ${reason}\n${remedyFor(message, value)}`, location);
}

/** A fault in what a template printed. Its line is the output's, which is none of the template's. */
export function outputError({ message, location }: InputError, source: OpenSource, cwd: string): InputError {
  const file = location && templateFile(source, location.file);
  const reason = `Cannot read what ${location?.file ?? 'Helm'} prints. ${message}`;
  return new InputError(reason, file ? { file: displayPath(cwd, file) } : undefined);
}
