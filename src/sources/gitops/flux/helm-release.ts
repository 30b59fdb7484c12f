import path from 'node:path';
import { partition } from 'es-toolkit';
import { helmEventsOf, type RenderedObject } from '../../../model/object.ts';
import type { Controller, KustomizationRelease, RenderContext } from '../../../model/release.ts';
import { versionOf } from '../../../render/helm/load.ts';
import { withPatchLines } from '../../../render/kustomize/history.ts';
import { transformObjects } from '../../../render/kustomize/transform.ts';
import { sha256 } from '../../../support/cache.ts';
import type { Files } from '../../../support/files.ts';
import { declaredChart, isHelmTest } from '../../declared/chart.ts';
import type { Field } from '../../declared/field.ts';
import { isNeverPruned } from '../../declared/flux-marks.ts';
import type { ReleaseKind } from '../../declared/kind.ts';
import { patchesOf, withCommonMetadata } from './changes.ts';
import { chartOfRelease } from './chart.ts';
import { nameAt, remoteClusterOf } from './references.ts';
import { HELM_RELEASE } from './shapes.ts';
import { valuesOfRelease } from './values.ts';

const LONGEST_NAME = 53;

function releaseNameOf(spec: Field): string {
  const name =
    spec.text('releaseName') || [spec.text('targetNamespace'), spec.owner.reference.name].filter(Boolean).join('-');
  return name.length > LONGEST_NAME ? `${name.slice(0, 40)}-${sha256(name).slice(0, 12)}` : name;
}

/** Whether Flux ever runs this hook. An object that is none is always applied. */
function isRun(rendered: RenderedObject, spec: Field): boolean {
  if (isHelmTest(rendered)) return spec.isOn('test', 'enable');
  const events = helmEventsOf(rendered);
  const actionOf = (event: string) => event.replace(/^(?:pre|post)-/, '').replace('delete', 'uninstall');
  return events.length === 0 || events.some((event) => !spec.isOn(actionOf(event), 'disableHooks'));
}

async function postRender(
  objects: RenderedObject[],
  renderer: Field,
  namespace: string,
  files: Files,
  context: RenderContext,
) {
  const kustomization = { patches: patchesOf(renderer), images: renderer.at('images').value };
  const overlay = {
    kustomization,
    alone: true,
    writers: () => renderer.writers(),
    location: () => renderer.location(),
  };
  const release: KustomizationRelease = {
    kind: 'kustomization',
    scenario: '',
    namespace,
    folder: files.root,
    files,
    overlay,
  };
  const transformed = await transformObjects(
    release,
    new Map([[path.join(files.root, 'kustomization.yaml'), objects]]),
    context,
  );
  return transformed.map(({ built, origin }) =>
    origin ? withPatchLines(built, origin, overlay.writers, files) : built,
  );
}

function finisher(spec: Field, namespace: string, files: Files): Controller['finish'] {
  const skipsHooks = spec.text('postRenderStrategy') === 'nohooks';
  return async (objects, _, context) => {
    const [passed, spared] = partition(objects, (rendered) => !skipsHooks || helmEventsOf(rendered).length === 0);
    let patched = passed;
    for (const renderer of spec.items('postRenderers'))
      if (renderer.has('kustomize') && patched.length > 0)
        patched = await postRender(patched, renderer.at('kustomize'), namespace, files, context);
    return [...withCommonMetadata(patched, spec), ...spared].filter((rendered) => isRun(rendered, spec));
  };
}

/** Flux uninstalls nothing that is suspended, or that its Kustomization does not prune. Bootstrap's own one prunes. */
function lingers(declared: Field, parent: Field | undefined): boolean {
  const isPruned = parent?.isOn('spec', 'prune') ?? true;
  return !isPruned || declared.isOn('spec', 'suspend') || isNeverPruned(declared.value);
}

export const helmRelease: ReleaseKind = {
  group: 'helm.toolkit.fluxcd.io',
  kind: 'HelmRelease',
  shape: HELM_RELEASE,
  needs: (declared) => {
    const spec = declared.at('spec');
    const source = spec.has('chartRef') ? spec.at('chartRef') : spec.at('chart', 'spec', 'sourceRef');
    return [source, ...spec.items('valuesFrom')].map((field) => nameAt(field));
  },
  folders: (declared) => {
    const spec = declared.at('spec', 'chart', 'spec');
    return spec.text('sourceRef', 'kind') === 'GitRepository' ? [spec.text('chart')] : [];
  },
  destination: remoteClusterOf,
  async open(declared, scope) {
    const spec = declared.at('spec');
    const namespace = spec.text('targetNamespace') || declared.owner.reference.namespace;
    const { chart, build } = await chartOfRelease(spec, scope);
    const { unknownValues, ...values } = await valuesOfRelease(spec, scope);
    const finish = finisher(spec, namespace, scope.files);
    const skipsSchemas = ['install', 'upgrade'].some((action) => spec.isOn(action, 'disableSchemaValidation'));
    const skipsCrds = spec.isOn('install', 'skipCRDs') || spec.text('install', 'crds') === 'Skip';
    const name = releaseNameOf(spec);
    const version =
      build.length > 0 ? `${versionOf(chart, scope.files).replace(/^v|\+.*/g, '')}+${build.join('.')}` : undefined;
    const own = declared.owner.reference;
    const install = {
      target: [own.namespace, own.name, name, namespace, spec.text('storageNamespace') || own.namespace],
      chart: chart.charts[0].id,
      upgradesFromAnyChart: spec.text('upgrade', 'chartNameChangeStrategy') === 'InPlaceUpdate',
      lingers: lingers(declared, scope.parent),
    };
    return {
      releases: [
        declaredChart({
          field: declared,
          chart,
          version,
          name,
          namespace,
          controller: { finish, install, unknownValues },
          skipsSchemas,
          skipsCrds,
          ...values,
        }),
      ],
    };
  },
};

/** That of the Helm operator, which came before Flux 2. */
export const legacyHelmRelease: ReleaseKind = {
  group: 'helm.fluxcd.io',
  kind: 'HelmRelease',
  open(declared) {
    throw declared.unchecked('it is for Flux 1', 'Move it to helm.toolkit.fluxcd.io/v2.');
  },
};
