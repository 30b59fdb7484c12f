import path from 'node:path';
import type { Location } from '../../model/api.ts';
import { type ChartTree, findTemplate, valuePathOf } from '../../model/chart.ts';
import type { ChartRelease, RenderContext } from '../../model/release.ts';
import type { KeyPath } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { dotted } from '../../support/keys.ts';
import { displayPath } from '../../support/paths.ts';
import { encodingOf } from '../../support/text.ts';
import { invisibleInSyntax } from '../../support/yaml/invisible.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { withoutGivenValues } from '../tools/errors.ts';
import { outlineOf } from './outline/outline.ts';

/** A template as Helm names it, with its line. Only the last place in a chain of includes is at fault. */
const TEMPLATE_LINE = /(?:^|\(|template: )([^\s():"]+\/templates\/[^\n:"]+):(\d+)/gm;
const TEMPLATE = /[^\s():"]+\/templates\/[^\n:"]+/g;
const BAD_OUTPUT = /^YAML parse error on ([^\n:]+):/;
/** Helm quotes all the text that `tpl` was given, and names the cause after it. */
const TPL_TEXT = /(?<=(?:tpl function execution for|cannot parse template) ")[^"\\]*(?:\\.[^"\\]*)*/g;
const LONGEST_QUOTE = 120;
const IF_MISSING = 'If a value is missing, supply it with';
const LONGEST_MESSAGE = 2000;

interface Fault {
  location?: Location;
  /** Whether `location` is the template itself, rather than the dependency or archive that holds it. */
  isExact: boolean;
}

const UNKNOWN: Fault = { isExact: false };

/** The start says where, and the end says why. */
function withoutMiddle(text: string, longest: number): string {
  return text.length <= longest ? text : `${text.slice(0, longest / 2)} [...] ${text.slice(-longest / 2)}`;
}

/** Helm's own words, without its log lines and its advice to debug. */
export function helmMessage(stderr: string): string {
  const start = stderr.search(/^Error: /m);
  const message = start === -1 ? stderr : stderr.slice(start + 'Error: '.length);
  const [words = ''] = message.split('\nUse --debug flag');
  const shortened = words.trim().replace(TPL_TEXT, (text) => withoutMiddle(text, LONGEST_QUOTE));
  return withoutMiddle(shortened, LONGEST_MESSAGE);
}

function faultIn(template: string, line: number | undefined, tree: ChartTree, cwd: string): Fault {
  const { chart, file } = findTemplate(tree, template);
  const place = file?.path ? { file: file.path, line } : chart.standIn();
  return {
    location: place && { file: displayPath(cwd, place.file), line: place.line },
    isExact: file?.path !== undefined,
  };
}

/** Helm gives no reliable line for a values file that does not parse, so read them ourselves. */
function faultInValues({ chart, given }: ChartRelease, { cwd, limits }: RenderContext['settings']) {
  const own = chart.charts[0].files.get('values.yaml');
  try {
    if (own?.path) parseYaml(own.text(), { file: displayPath(cwd, own.path) }, limits);
    for (const { layers } of given) layers();
  } catch (error) {
    if (error instanceof InputError) return error;
  }
  return undefined;
}

/** Helm names no template for a fault in Chart.yaml, or for a values.yaml in UTF-16. */
function faultInChartFile(message: string, { home, contents }: ChartTree, cwd: string): InputError | undefined {
  const at = (name: string) => (home ? { file: displayPath(cwd, path.join(home, name)) } : undefined);
  const values = message.includes('load values.yaml') ? contents.get('values.yaml')?.() : undefined;
  if (values && encodingOf(values) !== 'utf-8') {
    return new InputError("Helm cannot read a chart's values.yaml in UTF-16. Save it as UTF-8.", at('values.yaml'));
  }
  if (!/^(?:validation: |cannot load Chart\.yaml)/.test(message)) return undefined;
  const remedy = 'Mend it until `helm lint` passes.';
  return new InputError(`Helm refuses the chart's Chart.yaml: ${message}\n${remedy}`, at('Chart.yaml'));
}

/** The one that Helm was rendering, then those that it included. */
export const templatesNamedIn = (message: string): string[] => message.match(TEMPLATE) ?? [];

/** The value that Helm was reading when it stopped, if it says. */
export function failedValue(message: string, tree: ChartTree): KeyPath | undefined {
  const keys = /at <\$?\w*\.Values\.([\w.]+)>/.exec(message)?.[1]?.split('.');
  return keys && valuePathOf(tree, templatesNamedIn(message)[0], keys);
}

/** The values on the line where Helm stopped, if that holds `word`. */
export function valuesAtFault(message: string, release: ChartRelease, word = ''): KeyPath[] {
  const [, template, line] = [...message.matchAll(TEMPLATE_LINE)].at(-1) ?? [];
  const { file } = findTemplate(release.chart, template);
  if (!file?.text().split('\n')[Number(line) - 1]?.includes(word)) return [];
  return orNothing(() => outlineOf(release).valuesOnLine(templatesNamedIn(message)[0], file, Number(line))) ?? [];
}

/** The value that a `required` or a nil pointer was after, where the message or the template's line names just one. */
function missingValue(message: string, release: ChartRelease): KeyPath | undefined {
  const required = valuesAtFault(message, release, 'required');
  return failedValue(message, release.chart) ?? (required.length === 1 ? required[0] : undefined);
}

function remedyFor(message: string, release: ChartRelease): string {
  if (message.startsWith('parse error at')) return "Mend the template's syntax.";
  if (BAD_OUTPUT.test(message))
    return 'The template prints invalid YAML. `helm template --debug` shows what it prints.';
  if (/requires kubeVersion.* with Kubernetes v[\d.]+-/.test(message))
    return "This Helm takes the vendor's suffix for a pre-release. If the version is in range, end each bound with -0.";
  if (message.includes('requires kubeVersion')) return 'Choose another version with --kube-version, or in the profile.';
  if (message.includes('unknown flag: --skip-schema-validation'))
    return 'Its schema refers outside the chart, and only Helm 3.16 or later can skip it. Upgrade Helm.';
  if (message.includes('release name')) return 'Choose another, where the release is declared or with --release-name.';
  if (/--set(?:-string)? data/.test(message)) return 'Write it as Helm does: --set KEY=VALUE.';
  if (!/execution error|executing "|schema/.test(message)) return 'Check the chart with `helm lint`.';
  const flag = `--set ${dotted(missingValue(message, release) ?? ['KEY'])}=VALUE`;
  return `${IF_MISSING} ${flag} or --values FILE, or in a ci/*-values.yaml file in the chart.`;
}

/** Whether a chart failed in a way that values might mend. */
export const mayLackValues = (message: string) => message.includes(IF_MISSING);

/** Helm names neither the character nor the template's line. */
function invisibleInTemplate(template: string, tree: ChartTree, cwd: string): InputError | undefined {
  const causes = findTemplate(tree, template).file?.text().split('\n').map(invisibleInSyntax) ?? [];
  const index = causes.findIndex(Boolean);
  if (index === -1) return undefined;
  const { location, isExact } = faultIn(template, index + 1, tree, cwd);
  const subject = isExact ? 'The template' : `${template}:${index + 1}`;
  return new InputError(`${subject} prints invalid YAML. ${causes[index]}`, location);
}

/** Why a scenario does not render, on the line at fault, with what to do. */
export function helmError(stderr: string, release: ChartRelease, settings: RenderContext['settings']): InputError {
  const message = helmMessage(withoutGivenValues(stderr, release));
  const [, template, line] = [...message.matchAll(TEMPLATE_LINE)].at(-1) ?? BAD_OUTPUT.exec(message) ?? [];
  const inValues = !template && /yaml/i.test(message) ? faultInValues(release, settings) : undefined;
  const unseen = template && BAD_OUTPUT.test(message) && invisibleInTemplate(template, release.chart, settings.cwd);
  if (unseen) return unseen;
  const inFile = faultInChartFile(message, release.chart, settings.cwd) ?? inValues;
  if (inFile) return inFile;

  const fault = template ? faultIn(template, Number(line) || undefined, release.chart, settings.cwd) : UNKNOWN;
  const reason = (fault.isExact ? message.replace(/^(?:execution|parse) error at \(.*?\): /, '') : message).trim();
  const subject = release.scenario === 'default' ? 'The chart' : `Scenario ${release.scenario}`;
  const error = new InputError(`${subject} does not render: ${reason}\n${remedyFor(message, release)}`, fault.location);
  return Object.assign(error, { cause: message });
}

/** A fault in what a template printed. Its line is the output's, which is none of the template's. */
export function outputError({ message, location }: InputError, tree: ChartTree, cwd: string): InputError {
  const fault = location ? faultIn(location.file, undefined, tree, cwd) : UNKNOWN;
  return new InputError(`Cannot check what ${location?.file ?? 'Helm'} prints. ${message}`, fault.location);
}
