// Finds the chart that a HelmRelease installs.
import path from 'node:path';
import type { ChartTree } from '../../../model/chart.ts';
import { withDefaults } from '../../../render/helm/tree.ts';
import { InputError, UncheckedError } from '../../../support/errors.ts';
import { decodeText } from '../../../support/text.ts';
import { readYamlFile, type YamlFile } from '../../../support/yaml/place.ts';
import { localChart, remoteChart } from '../../declared/chart.ts';
import { pathWithin } from '../../declared/checkout.ts';
import type { Field } from '../../declared/field.ts';
import type { Scope } from '../../declared/kind.ts';
import { gitSourceAt, required } from './references.ts';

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
    throw new InputError(
      `${field.text()} is not in the chart's source. Correct the path, which starts at the top of that source.`,
      field.location(),
    );
  });
  return found.length > 0 ? withDefaults(chart, found, files.limits) : chart;
}

/** The `spec` of a HelmChart, which a HelmRelease may hold itself. */
async function chartBySpec(spec: Field, scope: Scope): Promise<ChartTree> {
  const { files, checkout } = scope;
  const [reference, field] = [spec.at('sourceRef'), spec.at('chart')];
  if (reference.text('kind') !== 'HelmRepository') {
    const source = gitSourceAt(reference, scope);
    const chart = await localChart(checkout.resolve(source, field.text(), field, files), field, scope);
    const read = (entry: Field) => {
      const file = pathWithin(source.top, entry.text(), entry, files);
      return files.isFile(file) ? readYamlFile(file, files) : undefined;
    };
    return withValuesFiles(chart, spec, read, scope);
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
  return withValuesFiles(chart, spec, read, scope);
}

function chartInRegistry(source: Field, scope: Scope): Promise<ChartTree> {
  const [url, ref] = [source.text('spec', 'url').replace(/\/$/, ''), source.at('spec', 'ref')];
  const [repository, name] = [url.slice(0, url.lastIndexOf('/')), url.slice(url.lastIndexOf('/') + 1)];
  const digest = ref.text('digest');
  if (!digest && ref.has('semver') && ref.has('semverFilter'))
    throw new UncheckedError(
      'its chart is chosen by a semverFilter, which arch-lint does not apply',
      ref.at('semverFilter').location(),
      'Pin a tag or a digest.',
    );
  const version = ref.text('semver') || ref.text('tag').replace('_', '+');
  const isVersion = ref.has('semver') || /^v?\d+\.\d+\.\d+/.test(version);
  const byTag = isVersion ? { name, version } : { name: `${name}:${version || 'latest'}`, version: '' };
  const field = ref.at(['digest', 'semver', 'tag'].find((key) => ref.has(key)) ?? 'tag');
  return remoteChart(
    { repository, ...(digest ? { name: `${name}@${digest}`, version: '' } : byTag) },
    { field, hasLogin: hasLogin(source) },
    scope,
  );
}

export async function chartOfRelease(spec: Field, scope: Scope): Promise<ChartTree> {
  const reference = spec.at('chartRef');
  if (spec.has('chart', 'spec', 'chart') === spec.has('chartRef'))
    throw new InputError(
      'A HelmRelease needs either chart.spec.chart or chartRef. Give one of the two.',
      spec.location(),
    );
  if (!spec.has('chartRef')) return chartBySpec(spec.at('chart', 'spec'), scope);
  if (reference.text('kind') === 'OCIRepository') return chartInRegistry(required(reference, scope), scope);
  if (reference.text('kind') === 'HelmChart') return chartBySpec(required(reference, scope).at('spec'), scope);
  return localChart(
    scope.checkout.resolve(gitSourceAt(reference, scope), '.', reference, scope.files),
    reference,
    scope,
  );
}
