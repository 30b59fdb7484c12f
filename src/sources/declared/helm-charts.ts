// A kustomization's `helmCharts`. They go through our own Helm, so nothing is pulled into the checkout.
import path from 'node:path';
import { omitBy } from 'es-toolkit';
import type { ChartTree, GivenValues } from '../../model/chart.ts';
import { isKeptByHelm } from '../../model/fields.ts';
import { helmEventsOf, type RenderedObject } from '../../model/object.ts';
import type {
  Controller,
  Deletion,
  KustomizationRelease,
  Parts,
  Release,
  RenderContext,
  RenderTarget,
} from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { mergeLayers, valuesFromFile } from '../../render/helm/values.ts';
import { withPatchLines } from '../../render/kustomize/history.ts';
import { buildInputsOf, type BuildLayer } from '../../render/kustomize/inputs.ts';
import { chartFolderOf, readKustomization } from '../../render/kustomize/kustomization.ts';
import { transformObjects } from '../../render/kustomize/transform.ts';
import { render } from '../../render/render.ts';
import { asMapping, groupBy, isMapping, type Mapping } from '../../support/data.ts';
import { UncheckedError } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { YamlPlace } from '../../support/yaml/place.ts';
import { isSparedByArgo } from './argo-marks.ts';
import { declaredChart, helmOptionsAt, isHelmTest, localChart, remoteChart } from './chart.ts';
import { pathWithin } from './checkout.ts';
import { Field, fieldAt } from './field.ts';
import { isNeverPruned } from './flux-marks.ts';
import type { Scope } from './kind.ts';
import { inlineValues, singleValue } from './values.ts';

function chartOfEntry(
  entry: Field,
  { folder, top }: BuildLayer,
  scope: Pick<Scope, 'files' | 'settings' | 'deploys'>,
): Promise<ChartTree> {
  const [name, repository, version] = [entry.text('name'), entry.text('repo'), entry.text('version')];
  const { home, chart } = chartFolderOf(entry, top);
  const vendored = pathWithin(pathWithin(folder, home, entry, scope.files), chart, entry, scope.files);
  if (!repository || scope.files.isFile(path.join(vendored, 'Chart.yaml')))
    return localChart(vendored, entry.at('name'), scope);
  return remoteChart({ name, repository, version }, { field: entry.at(version ? 'version' : 'name') }, scope);
}

const namespaceOf = (layer?: BuildLayer): string =>
  layer ? layer.top?.text('namespace') || namespaceOf(layer.above) : '';

function overlaid(lower: unknown, upper: Mapping): Mapping {
  const merged = asMapping(lower);
  const kept = Object.entries(upper).map(([key, value]) => [
    key,
    isMapping(value) ? overlaid(merged[key], value) : value,
  ]);
  return omitBy({ ...merged, ...Object.fromEntries(kept) } as Mapping, (_, key) => upper[key] === null);
}

/** Kustomize merges the two into one file for Helm. The upper one's nulls are spent on that, and remove no default. */
function mergedByKustomize(lower: GivenValues[], upper: GivenValues): GivenValues[] {
  const text = () =>
    JSON.stringify(overlaid(mergeLayers(lower.flatMap(({ layers }) => layers())), mergeLayers(upper.layers())));
  return [
    ...lower.map(({ role, layers }) => ({ role, layers, text: () => '{}' })),
    { role: upper.role, layers: upper.layers, text },
  ];
}

/** Whatever applies a bare kustomization is declared elsewhere, so each tool's mark may count. */
const isSparedByAny = (object: Mapping, deletion: Deletion) =>
  isKeptByHelm(object) || isNeverPruned(object) || isSparedByArgo(object, deletion, []);

function valuesOfEntry(entry: Field, { folder }: BuildLayer, chart: ChartTree, files: Files): GivenValues[] {
  const fromFile = (field: Field) => {
    if (field.text().includes('://')) throw field.unchecked('one of its values files is a URL');
    return valuesFromFile(pathWithin(folder, field.text(), field, files), 'user', files);
  };
  const inline = inlineValues(entry.at('valuesInline'));
  const file = entry.text('valuesFile') ? [fromFile(entry.at('valuesFile'))] : [];
  const chartsOwn = () => singleValue(mergeLayers(chart.charts[0].defaults()), entry.at('valuesMerge'));
  const merge = entry.has('valuesInline') ? entry.text('valuesMerge') : 'none';
  const orders: Record<string, () => GivenValues[]> = {
    none: () => (file.length > 0 ? file : mergedByKustomize([], inline)),
    merge: () => mergedByKustomize([inline], file[0] ?? chartsOwn()),
    replace: () => [inline],
  };
  return [
    ...(orders[merge]?.() ?? mergedByKustomize(file, inline)),
    ...entry.items('additionalValuesFiles').map(fromFile),
  ];
}

/** The release, and one more for each chart that it inflates. Each chart's objects pass through the whole build. */
export async function withHelmCharts(
  release: KustomizationRelease,
  settings: Settings,
  deploys: Scope['deploys'] = () => {},
): Promise<Parts> {
  const { files, scenario } = release;
  const { layers } = buildInputsOf(release);
  const written = (layer: BuildLayer) =>
    files.isFile(layer.file) ? readKustomization(layer.file, layer.folder, files).top : undefined;
  const entries = layers.flatMap((layer) => {
    const top = layer.top?.items('helmCharts').length ? written(layer) : undefined;
    return top
      ? fieldAt(top, { apiVersion: '', kind: 'Kustomization', namespace: '', name: '' })
          .items('helmCharts')
          .map((entry) => ({ entry, layer }))
      : [];
  });
  if (entries.length === 0) return { releases: [release] };

  const opening = entries.map(async ({ entry, layer }) => {
    const chart = await chartOfEntry(entry, layer, { files, settings, deploys });
    const name = entry.text('releaseName') || 'release-name';
    const namespace = entry.text('namespace') || namespaceOf(layer) || release.namespace;
    const { tells, sync = {}, spares = isSparedByAny } = release.controller ?? {};
    const plain = declaredChart({
      field: entry,
      chart,
      name,
      namespace,
      scenario,
      given: valuesOfEntry(entry, layer, chart, files),
      skipsCrds: !entry.isOn('includeCRDs'),
      controller: { tells, hasNoLookup: true, sync, spares },
      ...helmOptionsAt(entry),
    });
    const isSkipped = (object: RenderedObject) =>
      entry.isOn('skipHooks') ? helmEventsOf(object).length > 0 : entry.isOn('skipTests') && isHelmTest(object);
    const renderAt = async (target: RenderTarget, context: RenderContext) =>
      (await render(plain, target, context)).filter((object) => !isSkipped(object));
    return { plain, layer, renderAt, isSkipped };
  });
  const charts = await Promise.all(opening).catch((error: unknown) => {
    if (error instanceof UncheckedError) return error;
    throw error;
  });
  if (charts instanceof UncheckedError) return { releases: [], unchecked: [charts] };

  const inflate = async (
    target: RenderTarget,
    context: RenderContext,
    own?: (typeof charts)[number],
    objects: RenderedObject[] = [],
  ) => {
    const all = await Promise.all(
      charts.map(async (chart) => ({
        file: chart.layer.file,
        objects: chart === own ? objects : await chart.renderAt(target, context),
      })),
    );
    return new Map(
      [...groupBy(all, ({ file }) => file)].map(([file, alike]) => [file, alike.flatMap((one) => one.objects)]),
    );
  };
  const upwards = (layer?: BuildLayer): YamlPlace[] =>
    layer ? [written(layer) ?? [], upwards(layer.above)].flat() : (release.overlay?.writers() ?? []);
  const inflated = charts.map((chart): Release => {
    const finish: Controller['finish'] = async (all, target, context) => {
      const objects = all.filter((object) => !chart.isSkipped(object));
      const transformed = await transformObjects(release, await inflate(target, context, chart, objects), context);
      const own = transformed.flatMap(({ built, origin }) =>
        origin && objects.includes(origin) ? withPatchLines(built, origin, () => upwards(chart.layer), files) : [],
      );
      return (await release.controller?.finish?.(own, target, context)) ?? own;
    };
    return { ...chart.plain, controller: chart.plain.controller && { ...chart.plain.controller, finish } };
  });
  return { releases: [{ ...release, inflate }, ...inflated] };
}
