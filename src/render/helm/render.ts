import { omit, uniq } from 'es-toolkit';
import type { RenderedObject } from '../../model/object.ts';
import type { ChartRelease, RenderContext, RenderTarget } from '../../model/release.ts';
import { digestOf } from '../../support/cache.ts';
import { InputError } from '../../support/errors.ts';
import type { Limits } from '../../support/limits.ts';
import type { Copies } from '../../support/scratch.ts';
import { HELM } from '../../support/tools/catalog.ts';
import { runTool } from '../../support/tools/run.ts';
import { readHelmOutput } from '../objects/read.ts';
import { refuseUnknownKinds } from '../objects/slips.ts';
import { asPackaged } from './app-version.ts';
import { contentsDigest, renderOnce } from '../tools/reuse.ts';
import { ownApiVersions } from './crds.ts';
import { helmError, outputError } from './errors.ts';
import { refuseExcludedSuffix } from './kube-version.ts';

/** Helm reads the value of --values as a line of CSV. */
const asCsvField = (text: string) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** Every value is joined to its flag or follows `--`, so none can pass for a flag. */
function templateArguments(folder: string, release: ChartRelease, target: RenderTarget, copies: Copies): string[] {
  const valueFiles = release.given.map(({ fileForHelm, text }) => fileForHelm?.() ?? copies.file(text()));
  return [
    'template',
    `--kube-version=${target.kubeVersion}`,
    ...(target.apiVersions.length > 0 ? [`--api-versions=${target.apiVersions.map(asCsvField).join(',')}`] : []),
    ...(release.skipsSchemas || release.chart.outsideSchemas.length > 0 ? ['--skip-schema-validation'] : []),
    ...(release.upgrade ? ['--is-upgrade'] : []),
    `--namespace=${release.namespace}`,
    ...valueFiles.map((file) => `--values=${asCsvField(file)}`),
    ...release.set.map((value) => `--set=${value}`),
    ...release.setString.map((value) => `--set-string=${value}`),
    '--',
    release.name,
    folder,
  ];
}

/** What Helm is told: the profile's, with what the release states and what its own CRDs bring. */
function targetFor(release: ChartRelease, target: RenderTarget, limits: Limits): RenderTarget {
  const { kubeVersion, apiVersions } = release.controller?.tells?.(target) ?? target;
  return {
    kubeVersion: release.target?.kubeVersion || kubeVersion,
    apiVersions: uniq([...apiVersions, ...(release.target?.apiVersions ?? []), ...ownApiVersions(release, limits)]),
  };
}

/** Equal for two renders that give Helm the same chart, values and capabilities. */
function renderKey({ chart, given, ...rest }: ChartRelease, target: RenderTarget): string {
  const fields = Object.entries(omit(rest, ['scenario', 'optional']));
  const plain = fields.filter(([, field]) => typeof field === 'string' || typeof field === 'boolean');
  const values = [given.map(({ text }) => text()), rest.set, rest.setString];
  return digestOf([contentsDigest(chart.contents), values, plain, target]);
}

/** A short-lived Helm spends much of its time collecting garbage, so let it wait until memory gets tight. */
function helmEnvironment(limits: Limits) {
  return { HELM_DEBUG: undefined, GOGC: '400', GOMEMLIMIT: `${Math.ceil(limits['memory-mib'] / 4)}MiB` };
}

/** What `helm template` prints. With `templates`, the output of any other is left unparsed. */
export async function renderChart(
  release: ChartRelease,
  target: RenderTarget,
  context: RenderContext,
  templates?: Set<string | undefined>,
): Promise<RenderedObject[]> {
  const { settings, copies, documents } = context;
  const chart = asPackaged(release);
  const told = targetFor(release, target, settings.limits);
  const env = helmEnvironment(settings.limits);
  const run = (folder: string) => runTool(HELM, templateArguments(folder, release, told, copies), settings, { env });
  const start = () => (chart.rendersInPlace && chart.home ? run(chart.home) : copies.folder(chart.contents, run));
  const keyOf = () => renderKey(release, told);
  const { ok, stdout, stderr } = await renderOnce({ tool: HELM, keyOf, start }, context);
  if (!ok) throw helmError(stderr, release, settings);
  refuseExcludedSuffix(release, target, settings);
  try {
    const objects = readHelmOutput(stdout.toString(), release.namespace, settings.limits, templates, documents);
    return refuseUnknownKinds(objects);
  } catch (error) {
    throw error instanceof InputError ? outputError(error, chart, settings.cwd) : error;
  }
}
