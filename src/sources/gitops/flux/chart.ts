// Finds the chart that a HelmRelease installs.
import path from 'node:path';
import type { ChartTree } from '../../../model/chart.ts';
import { withDefaults } from '../../../render/helm/tree.ts';
import { decodeText } from '../../../support/text.ts';
import { readYamlFile, type YamlFile } from '../../../support/yaml/place.ts';
import { chartAtUrl, localChart, remoteChart } from '../../declared/chart.ts';
import { pathWithin } from '../../declared/checkout.ts';
import type { Field } from '../../declared/field.ts';
import type { Scope } from '../../declared/kind.ts';
import { pathInSource } from './git-source.ts';
import { asRange, required } from './references.ts';

const hasLogin = (source: Field) =>
  ['secretRef', 'serviceAccountName', 'certSecretRef'].some((key) => source.has('spec', key)) ||
  !['', 'generic'].includes(source.text('spec', 'provider'));

/** `valuesFiles` take the place of the chart's own values.yaml. */
function withValuesFiles(
  chart: ChartTree,
  spec: Field,
  read: (field: Field) => YamlFile | undefined,
  { files }: Scope,
): ChartTree {
  const listed = [...(spec.text('valuesFile') ? [spec.at('valuesFile')] : []), ...spec.items('valuesFiles')];
  const found = listed.flatMap((field) => {
    const file = read(field);
    if (file || spec.isOn('ignoreMissingValuesFiles')) return file ?? [];
    throw field.fault(
      `${field.text()} is not in the chart's source. Correct the path, which starts at the top of that source.`,
    );
  });
  return found.length > 0 ? withDefaults(chart, found, files.limits) : chart;
}

/** A chart, and what Flux puts after a `+` in its version. */
export interface BuiltChart {
  chart: ChartTree;
  build: string[];
}

/** Stands for the start of a commit or a digest. The same on both sides of a change, so that it shows as none. */
const REVISION = '000000000000';

/** The `spec` of a HelmChart, which a HelmRelease may hold itself. */
async function chartBySpec(spec: Field, scope: Scope): Promise<BuiltChart> {
  const [reference, field] = [spec.at('sourceRef'), spec.at('chart')];
  const generation = spec.text('valuesFile') || spec.items('valuesFiles').length > 0 ? ['1'] : [];
  if (reference.text('kind') !== 'HelmRepository') {
    const { artifact, target } = await pathInSource(reference, field, scope);
    const { files, top, revision } = artifact;
    const chart = await localChart(target, field, { ...scope, ...artifact });
    const read = (entry: Field) => {
      const file = pathWithin(top, entry.text(), entry, files);
      if (!files.isFile(file)) return undefined;
      return revision ? { text: files.text(file) } : readYamlFile(file, files);
    };
    const build = spec.text('reconcileStrategy') === 'Revision' ? [REVISION, ...generation] : generation;
    return { chart: withValuesFiles(chart, spec, read, scope), build };
  }
  const source = required(reference, scope);
  const wanted = {
    repository: source.text('spec', 'url'),
    name: field.text(),
    version: spec.text('version').replace(/^\*$/, ''),
  };
  const chart = await remoteChart(
    wanted,
    { field: spec.has('version') ? spec.at('version') : field, hasLogin: hasLogin(source) },
    scope,
  );
  const read = (entry: Field) => {
    const bytes = chart.contents.get(path.posix.normalize(entry.text()))?.();
    return bytes && { text: decodeText(bytes) };
  };
  return { chart: withValuesFiles(chart, spec, read, scope), build: generation };
}

function chartInRegistry(source: Field, scope: Scope): Promise<ChartTree> {
  const ref = source.at('spec', 'ref');
  if (!ref.text('digest') && ref.has('semver') && ref.has('semverFilter'))
    throw ref
      .at('semverFilter')
      .unchecked('its chart is chosen by a semverFilter, which arch-lint does not apply', 'Pin a tag or a digest.');
  const field = ref.at(['digest', 'semver', 'tag'].find((key) => ref.has(key)) ?? 'tag');
  const wanted = field.path.at(-1) === 'semver' ? asRange(field.text()) : field.text() || 'latest';
  return chartAtUrl(source.text('spec', 'url'), wanted, { field, hasLogin: hasLogin(source) }, scope);
}

export async function chartOfRelease(spec: Field, scope: Scope): Promise<BuiltChart> {
  const reference = spec.at('chartRef');
  if (spec.has('chart', 'spec', 'chart') === spec.has('chartRef'))
    throw spec.fault('A HelmRelease needs either chart.spec.chart or chartRef. Give one of the two.');
  if (!spec.has('chartRef')) return chartBySpec(spec.at('chart', 'spec'), scope);
  if (reference.text('kind') === 'HelmChart') return chartBySpec(required(reference, scope).at('spec'), scope);
  const build = scope.mentions('DisableChartDigestTracking=true') ? [] : [REVISION];
  if (reference.text('kind') === 'OCIRepository')
    return { chart: await chartInRegistry(required(reference, scope), scope), build };
  const { artifact, target } = await pathInSource(reference, reference, scope, '.');
  return { chart: await localChart(target, reference, { ...scope, ...artifact }), build };
}
