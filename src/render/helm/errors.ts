import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Location } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource, Scenario } from '../../model/source.ts';
import { InputError } from '../../support/errors.ts';
import { readText } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import { encodingOf } from '../../support/text.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { isPackaged } from './assemble.ts';

/** A template as Helm names it, with its line. Only the last place in a chain of includes is at fault. */
const TEMPLATE_LINE = /(?:^|\(|template: )([^\s():"]+\/templates\/[^\n:"]+):(\d+)/gm;
const BAD_OUTPUT = /^YAML parse error on ([^\n:]+):/;
const LONGEST_MESSAGE = 2000;

interface Fault {
  location?: Location;
  /** Whether `location` is the template itself, rather than the dependency or archive that holds it. */
  isExact: boolean;
  /** The template's line. */
  text: string;
  /** Where its chart's values lie among the top chart's. */
  scope: string[];
}

const UNKNOWN: Fault = { isExact: false, text: '', scope: [] };

/** Helm's own words, without its log lines and its advice to debug. */
export function helmMessage(stderr: string): string {
  const start = stderr.search(/^Error: /m);
  const message = start === -1 ? stderr : stderr.slice(start + 'Error: '.length);
  return message.slice(0, LONGEST_MESSAGE).split('\nUse --debug flag')[0]?.trim() ?? '';
}

async function faultIn(template: string, line: number | undefined, source: OpenSource, cwd: string): Promise<Fault> {
  const { findTemplate, loadChartTree, textOf } = await import('./tree.ts');
  const tree = await loadChartTree(source).catch(() => undefined);
  if (!tree) return UNKNOWN;
  const { chart, file } = findTemplate(tree, template);
  const place = file?.path ? { file: file.path, line } : chart.standIn();
  return {
    location: place && { file: displayPath(cwd, place.file), line: place.line },
    isExact: file?.path !== undefined,
    text: (file && line && textOf(file).split('\n')[line - 1]) || '',
    scope: chart.scope,
  };
}

/** Helm gives no reliable line for a values file that does not parse, so read them ourselves. */
function faultInValues(source: OpenSource, scenario: Scenario, settings: Settings): InputError | undefined {
  const own = [path.join(source.path, 'values.yaml')].filter(existsSync);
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

/** Helm names no template for a fault in Chart.yaml, or for a values.yaml in UTF-16. */
function faultInChartFile(
  message: string,
  { path: folder, contents }: OpenSource,
  cwd: string,
): InputError | undefined {
  const at = (name: string) => (isPackaged(folder) ? undefined : { file: displayPath(cwd, path.join(folder, name)) });
  const values = message.includes('load values.yaml') ? contents?.get('values.yaml')?.() : undefined;
  if (values && encodingOf(values) !== 'utf-8') {
    return new InputError("Helm cannot read a chart's values.yaml in UTF-16. Save it as UTF-8.", at('values.yaml'));
  }
  if (!/^(?:validation: |cannot load Chart\.yaml)/.test(message)) return undefined;
  return new InputError(
    `Helm refuses the chart's Chart.yaml: ${message}\nMend it until \`helm lint\` passes.`,
    at('Chart.yaml'),
  );
}

/** The value that a `required` or a nil pointer was after, where the message or the template's line names just one. */
function missingValue(message: string, { text, scope }: Fault): string | undefined {
  const [only, ...others] = new Set([...text.matchAll(/\.Values\.([\w.]+)/g)].map(([, value]) => value));
  const required = text.includes('required') && others.length === 0 ? only : undefined;
  const value = /at <\$?\.Values\.([\w.]+)>/.exec(message)?.[1] ?? required;
  return value && (value.startsWith('global.') ? value : [...scope, value].join('.'));
}

function remedyFor(message: string, fault: Fault): string {
  if (message.startsWith('parse error at')) return "Mend the template's syntax.";
  if (BAD_OUTPUT.test(message))
    return 'The template prints invalid YAML. `helm template --debug` shows what it prints.';
  if (message.includes('requires kubeVersion')) return 'Choose another version with --kube-version, or in the profile.';
  if (message.includes('release name')) return 'Choose another with --release-name.';
  if (/--set(?:-string)? data/.test(message)) return 'Write it as Helm does: --set KEY=VALUE.';
  if (!/execution error|executing "|schema/.test(message)) return 'Check the chart with `helm lint`.';
  const flag = `--set ${missingValue(message, fault) ?? 'KEY'}=VALUE`;
  return `If a value is missing, supply it with ${flag} or --values FILE, or in a ci/*-values.yaml file in the chart.`;
}

/** Why a scenario does not render, on the line at fault, with what to do. */
export async function helmError(stderr: string, source: OpenSource, scenario: Scenario, settings: Settings) {
  const message = helmMessage(stderr);
  const [, template, line] = [...message.matchAll(TEMPLATE_LINE)].at(-1) ?? BAD_OUTPUT.exec(message) ?? [];
  const inValues = !template && /yaml/i.test(message) ? faultInValues(source, scenario, settings) : undefined;
  const inFile = faultInChartFile(message, source, settings.cwd) ?? inValues;
  if (inFile) return inFile;

  const fault = template ? await faultIn(template, Number(line) || undefined, source, settings.cwd) : UNKNOWN;
  const reason = (fault.isExact ? message.replace(/^(?:execution|parse) error at \(.*?\): /, '') : message).trim();
  const subject = scenario.name === 'default' ? 'The chart' : `Scenario ${scenario.name}`;
  return new InputError(`${subject} does not render: ${reason}\n${remedyFor(message, fault)}`, fault.location);
}

/** A fault in what a template printed. Its line is the output's, which is none of the template's. */
export async function outputError({ message, location }: InputError, source: OpenSource, cwd: string) {
  const fault = location ? await faultIn(location.file, undefined, source, cwd) : UNKNOWN;
  return new InputError(`Cannot check what ${location?.file ?? 'Helm'} prints. ${message}`, fault.location);
}
