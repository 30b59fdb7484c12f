import path from 'node:path';
import { partition } from 'es-toolkit';
import type { RenderedObject } from '../../../model/object.ts';
import type { Controller, Parts, Release } from '../../../model/release.ts';
import { kustomizationIn } from '../../../render/kustomize/kustomization.ts';
import { readObjects } from '../../../render/objects/read.ts';
import { render } from '../../../render/render.ts';
import { getOrSet, isEmpty, type KeyPath } from '../../../support/data.ts';
import { orElse } from '../../../support/debug.ts';
import { InputError } from '../../../support/errors.ts';
import { leavesOf, mergeValues, startsWithKeys } from '../../../support/keys.ts';
import { withoutCredentials } from '../../../support/network/guard.ts';
import { readDocuments, readYamlFile } from '../../../support/yaml/place.ts';
import { chartAtUrl, declaredChart, localChart, remoteChart } from '../../declared/chart.ts';
import { type GitTree, pathIn } from '../../declared/checkout.ts';
import { type Field, writtenAt } from '../../declared/field.ts';
import { entriesBelow, matchesLoosely } from '../../declared/globs.ts';
import { withHelmCharts } from '../../declared/helm-charts.ts';
import { orUnchecked, type ReleaseKind, type Scope } from '../../declared/kind.ts';
import { fromTree } from '../../declared/revision.ts';
import { destinationOf, profilesOfApplication } from './clusters.ts';
import { type SourceChart, valuesOfSource } from './helm.ts';
import { identityOf } from './hooks.ts';
import { overlayOf } from './kustomize.ts';
import { APPLICATION } from './shapes.ts';
import { controllerOf, sourcesOf, treeOf } from './source.ts';

type Common = Pick<Release, 'scenario' | 'namespace'>;

/** The source with what the .argocd-source files in its folder override. */
function withOverrides(source: Field, folder: string, { files, revision }: GitTree): Field {
  const names = ['.argocd-source.yaml', `.argocd-source-${source.owner.reference.name}.yaml`].map((name) =>
    path.join(folder, name),
  );
  return names
    .flatMap((file) => (files.isFile(file) ? readDocuments(file, files) : []))
    .reduce((below, top) => {
      const { owner, path: keys } = below;
      const writers = (own: KeyPath) => [
        ...owner.writers(own),
        ...(startsWithKeys(own, keys) && !revision ? writtenAt(top)(own.slice(keys.length)) : []),
      ];
      return below.withValue(mergeValues(below.value, top.value ?? {}), writers);
    }, source);
}

async function helmSource(source: Field, chart: SourceChart, common: Common, scope: Scope): Promise<Parts> {
  const helm = source.at('helm');
  const release = declaredChart({
    field: source,
    chart: chart.chart,
    scenario: common.scenario,
    name: helm.text('releaseName') || source.owner.reference.name,
    namespace: helm.text('namespace') || common.namespace,
    given: await valuesOfSource(source, chart, scope),
    skipsCrds: helm.isOn('skipCrds'),
    skipsSchemas: helm.isOn('skipSchemaValidation'),
    controller: controllerOf(helm),
  });
  return { releases: [release] };
}

function directorySource(source: Field, folder: string, common: Common, { files }: GitTree): Parts {
  const settings = source.at('directory');
  const [include, exclude] = [settings.text('include') || '*', settings.text('exclude')];
  const names = entriesBelow(folder, files, { recurse: settings.isOn('recurse') })
    .filter(
      ({ name, isFolder }) =>
        !isFolder &&
        (settings.isOn('disableExtensionFilter') || /\.(?:ya?ml|json|jsonnet)$/.test(name)) &&
        matchesLoosely(include, name) &&
        !matchesLoosely(exclude, name),
    )
    .map(({ name }) => path.join(folder, name));
  const [jsonnet, plain] = partition(names, (name) => name.endsWith('.jsonnet'));
  const [file, ...others] = plain
    .filter((name) => files.isFile(name))
    .map((name) => readYamlFile(name, files))
    .filter(({ text }) => !text.includes('+argocd:skip-file-rendering'));
  const location = () => source.at('path').location();
  const lack = jsonnet.length > 0 ? 'holds Jsonnet' : file ? undefined : 'holds no manifest that Argo CD would take';
  return {
    releases: file
      ? [{ kind: 'manifest', ...common, file, others, controller: { ...controllerOf(settings), location } }]
      : [],
    unchecked: lack ? [source.at('path').unchecked(`${source.text('path')} ${lack}`)] : [],
  };
}

/** The tool that a source asks for. Argo CD drops a block that sets nothing. */
function toolOf(source: Field): string | undefined {
  const setsSomething = (tool: string) => leavesOf(source.mapping(tool)).some(({ value }) => !isEmpty(value));
  const [tool, rival] = ['helm', 'kustomize', 'directory'].filter(setsSomething);
  if (!rival) return tool;
  throw source.at(rival).fault(`A source may have ${tool} or ${rival}, but not both. Remove one.`);
}

/** An OCI artifact need not be a chart, and Helm can pull nothing else. */
async function chartInArtifact(source: Field, scope: Scope): Promise<SourceChart> {
  const [url, field] = [source.text('repoURL'), source.at('targetRevision')];
  const reason = `it takes manifests from the OCI artifact ${withoutCredentials(url)}`;
  const notAChart = source.at('repoURL').unchecked(reason, 'Check them before they are pushed.');
  if (path.posix.join('/', source.text('path'), '/') !== '/' || (toolOf(source) ?? 'helm') !== 'helm') throw notAChart;
  const chart = await chartAtUrl(url, field.text().replace(/^HEAD$/, '') || '*', { field }, scope).catch(
    (error: unknown) => {
      throw error instanceof InputError && /media ?type|number of descriptors/i.test(error.message) ? notAChart : error;
    },
  );
  return { chart };
}

async function chartInRepository(source: Field, scope: Scope): Promise<SourceChart> {
  const [url, field] = [source.text('repoURL'), source.at('targetRevision')];
  const repository = url.includes('://') ? url.replace(/\/$/, '') : `oci://${url}`;
  const wanted = { repository, name: source.text('chart'), version: field.text().replace(/^(?:\*|HEAD)$/, '') };
  return { chart: await remoteChart(wanted, { field }, scope) };
}

async function folderSource(declared: Field, common: Common, scope: Scope): Promise<Parts> {
  const tree = await treeOf(declared, scope);
  const { files } = tree;
  const folder = pathIn(tree, declared.text('path'), declared.at('path'));
  if (files.isFile(folder)) throw declared.at('path').fault(`${declared.text('path')} is a file. Name a folder.`);
  // Checked bare, even a plugin's input would pass for what the cluster gets.
  tree.deploys(folder);
  const source = withOverrides(declared, folder, tree);
  if (source.has('plugin')) throw byPlugin(source);
  const isChart = files.isFile(path.join(folder, 'Chart.yaml'));
  const tool = toolOf(source) ?? (kustomizationIn(folder) ? 'kustomize' : isChart ? 'helm' : 'directory');
  if (tool === 'helm') {
    const chart = await localChart(folder, source.at('path'), { ...scope, ...tree });
    return helmSource(source, { chart, home: { tree, folder } }, common, scope);
  }
  if (tool === 'directory') return fromTree(directorySource(source, folder, common, tree), tree);
  const overlay = overlayOf(source, folder, files);
  const controller = { ...controllerOf(source.at('kustomize')), location: overlay.location };
  const release = { kind: 'kustomization', ...common, folder, files, overlay, controller } as const;
  return fromTree(await withHelmCharts(release, scope.settings, tree.deploys), tree);
}

const byPlugin = (source: Field) => source.at('plugin').unchecked('a plugin of Argo CD renders it');

async function openOne(source: Field, common: Common, scope: Scope): Promise<Parts> {
  if (!source.has()) throw source.fault('This Application has no source. Add spec.source.');
  if (source.text('chart') || source.text('repoURL').startsWith('oci://')) {
    if (source.has('plugin')) throw byPlugin(source);
    const chart = await (source.text('chart') ? chartInRepository : chartInArtifact)(source, scope);
    return helmSource(source, chart, common, scope);
  }
  if (!source.text('path') && source.has('ref')) return { releases: [] };
  if (source.has('path')) return folderSource(source, common, scope);
  throw source.fault('This source has neither a path nor a chart. Add one.');
}

/** The release without the objects that a later source renders too, since Argo CD applies only the last. */
function yieldingTo(later: Release[], release: Release): Release {
  const { controller } = release;
  if (!controller || later.length === 0) return release;
  const taken = new Map<string, Promise<Set<string | undefined>>>();
  const finish: Controller['finish'] = async (plain, target, context) => {
    // A later source that does not render is reported as such.
    const rendering = () =>
      later.map((other) => orElse('what a later source replaces', [], () => render(other, target, context)));
    const identities = getOrSet(
      taken,
      JSON.stringify(target),
      async () => new Set((await Promise.all(rendering())).flat().map(identityOf)),
    );
    const [replaced, own] = await Promise.all([identities, controller.finish?.(plain, target, context) ?? plain]);
    return own.filter((rendered) => !identityOf(rendered) || !replaced.has(identityOf(rendered)));
  };
  return { ...release, controller: { ...controller, finish } };
}

/** The namespace that Argo CD makes, if the Application gives it labels. */
function managedNamespace(declared: Field): RenderedObject[] {
  const [policy, name] = [declared.at('spec', 'syncPolicy'), declared.text('spec', 'destination', 'namespace')];
  if (!name || !policy.has('managedNamespaceMetadata') || !policy.texts('syncOptions').includes('CreateNamespace=true'))
    return [];
  const metadata = { ...policy.mapping('managedNamespaceMetadata'), name };
  return readObjects(JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata }), name, '');
}

export const application: ReleaseKind = {
  group: 'argoproj.io',
  kind: 'Application',
  shape: APPLICATION,
  folders: (declared) =>
    sourcesOf(declared).flatMap((source) => (source.has('path') && !source.has('chart') ? source.text('path') : [])),
  destination: destinationOf,
  profiles: profilesOfApplication,
  creates: managedNamespace,
  async open(declared, scope) {
    const namespace = declared.text('spec', 'destination', 'namespace') || 'default';
    const all = await Promise.all(
      sourcesOf(declared).map((source) =>
        orUnchecked(() => openOne(source, { scenario: 'default', namespace }, scope), source),
      ),
    );
    return {
      releases: all.flatMap(({ releases }, index) => {
        const later = all.slice(index + 1).flatMap((other) => other.releases);
        return releases.map((release) => yieldingTo(later, release));
      }),
      unchecked: all.flatMap(({ unchecked = [] }) => unchecked),
    };
  },
};
