import path from 'node:path';
import { partition } from 'es-toolkit';
import type { ChartTree } from '../../../model/chart.ts';
import type { Parts, Release } from '../../../model/release.ts';
import { mergeValues } from '../../../render/helm/values.ts';
import { kustomizationIn } from '../../../render/kustomize/kustomization.ts';
import { asMapping, type KeyPath, type Mapping } from '../../../support/data.ts';
import { InputError, orNothing, UncheckedError } from '../../../support/errors.ts';
import { Files } from '../../../support/files.ts';
import { startsWithKeys, withValueAt } from '../../../support/keys.ts';
import { readDocuments, readYamlFile } from '../../../support/yaml/place.ts';
import { declaredChart, helmOptionsAt, localChart, remoteChart } from '../../declared/chart.ts';
import { Field, writtenAt } from '../../declared/field.ts';
import { withHelmCharts } from '../../declared/helm-charts.ts';
import { orUnchecked, type ReleaseKind, type Scope } from '../../declared/kind.ts';
import { componentsOf, extended, ownKustomization, stated } from '../../declared/overlay.ts';
import { entriesBelow, matchesLoosely } from '../../declared/globs.ts';
import { valuesOfSource } from './helm.ts';
import { asSynced } from './hooks.ts';

type Common = Pick<Release, 'scenario' | 'namespace'>;

export const sourcesOf = (application: Field) =>
  application.has('spec', 'sources') ? application.items('spec', 'sources') : [application.at('spec', 'source')];

/** The source with what the .argocd-source files in its folder override. */
function withOverrides(source: Field, folder: string, files: Files): Field {
  const names = ['.argocd-source.yaml', `.argocd-source-${source.owner.reference.name}.yaml`].map((name) =>
    path.join(folder, name),
  );
  return names
    .flatMap((file) => (files.isFile(file) ? readDocuments(file, files) : []))
    .reduce((below, top) => {
      const { owner, path: keys } = below;
      const object = withValueAt(owner.object, keys, mergeValues(below.value, top.value ?? {})) as Mapping;
      const writers = (own: KeyPath) => [
        ...owner.writers(own),
        ...(startsWithKeys(own, keys) ? writtenAt(top)(own.slice(keys.length)) : []),
      ];
      return new Field({ ...owner, object, writers }, keys);
    }, source);
}

function helmSource(source: Field, chart: ChartTree, { scenario, namespace }: Common, scope: Scope): Parts {
  const release = declaredChart({
    field: source,
    chart,
    scenario,
    name: source.text('helm', 'releaseName') || source.owner.reference.name,
    namespace: source.text('helm', 'namespace') || namespace,
    given: valuesOfSource(source, chart, scope),
    finish: asSynced,
    ...helmOptionsAt(source.at('helm')),
  });
  return { releases: [release] };
}

/** As `kustomize edit set image` reads it. */
function imageOverride(text: string): Mapping {
  const [, old, name = '', newTag, digest] = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return { name: old ?? name, newName: old && name, newTag, digest };
}

function kustomizeSource(source: Field, folder: string, common: Common, scope: Scope): Promise<Parts> {
  const { files } = scope;
  const settings = source.at('kustomize');
  const own = ownKustomization(folder, files);
  if (!own)
    throw new InputError(
      `${files.name(folder)} holds no kustomization. Correct the path.`,
      source.at('path').location(),
    );
  const labels = settings.has('commonLabels')
    ? [{ pairs: settings.mapping('commonLabels'), includeSelectors: !settings.isOn('labelWithoutSelector') }]
    : [];
  const replicas = settings
    .items('replicas')
    .map((one) => ({ name: one.text('name'), count: Number(one.text('count')) }));
  const kustomization = {
    ...own,
    ...stated({
      namespace: settings.text('namespace'),
      namePrefix: settings.text('namePrefix'),
      nameSuffix: settings.text('nameSuffix'),
    }),
    ...(settings.has('commonAnnotations') && {
      commonAnnotations: { ...asMapping(own.commonAnnotations), ...settings.mapping('commonAnnotations') },
    }),
    ...extended(own, 'labels', labels),
    ...extended(own, 'images', settings.texts('images').map(imageOverride), { byName: true }),
    ...extended(own, 'replicas', replicas, { byName: true }),
    ...extended(
      own,
      'patches',
      settings.items('patches').map(({ value }) => value),
    ),
    ...extended(own, 'components', componentsOf(settings, folder, files)),
  };
  const location = () => source.location();
  const overlay = { kustomization, writers: () => settings.writers(), location };
  return withHelmCharts(
    { kind: 'kustomization', ...common, folder, files, overlay, controller: { finish: asSynced, location } },
    scope.settings,
    scope.deploys,
  );
}

function directorySource(source: Field, folder: string, common: Common, { files }: Scope): Parts {
  const settings = source.at('directory');
  const [include, exclude] = [settings.text('include') || '*', settings.text('exclude')];
  const names = entriesBelow(folder, files, { recurse: settings.isOn('recurse') })
    .filter(
      ({ name, isFolder }) =>
        !isFolder &&
        /\.(?:ya?ml|json|jsonnet)$/.test(name) &&
        matchesLoosely(include, name) &&
        !matchesLoosely(exclude, name),
    )
    .map(({ name }) => path.join(folder, name));
  const [jsonnet, plain] = partition(names, (name) => name.endsWith('.jsonnet'));
  const [file, ...others] = plain
    .map((name) => readYamlFile(name, files))
    .filter(({ text }) => !text.includes('+argocd:skip-file-rendering'));
  const location = () => source.at('path').location();
  return {
    releases: file ? [{ kind: 'manifest', ...common, file, others, controller: { finish: asSynced, location } }] : [],
    unchecked: jsonnet.length > 0 ? [new UncheckedError(`${source.text('path')} holds Jsonnet`, location())] : [],
  };
}

async function openOne(declared: Field, common: Common, scope: Scope): Promise<Parts> {
  const { files, checkout } = scope;
  const url = declared.text('repoURL');
  const folderOf = () => checkout.resolve({ url, top: files.root }, declared.text('path'), declared.at('path'), files);
  if (declared.has('plugin')) {
    // Checked bare, the plugin's input would pass for what the cluster gets.
    const input = declared.has('path') ? orNothing(folderOf) : undefined;
    if (input) scope.deploys(input);
    throw new UncheckedError('a plugin of Argo CD renders it', declared.at('plugin').location());
  }
  if (declared.has('chart') || url.startsWith('oci://')) {
    const address = url.includes('://') ? url.replace(/\/$/, '') : `oci://${url}`;
    const [repository, name] = declared.has('chart')
      ? [address, declared.text('chart')]
      : [path.posix.dirname(address), path.posix.basename(address)];
    const version = declared.text('targetRevision').replace(/^(?:\*|HEAD)$/, '');
    return helmSource(
      declared,
      await remoteChart({ repository, name, version }, { field: declared.at('targetRevision') }, scope),
      common,
      scope,
    );
  }
  if (!declared.has('path')) {
    if (declared.has('ref')) return { releases: [] };
    throw new InputError('This source has neither a path nor a chart. Add one.', declared.location());
  }
  const folder = folderOf();
  scope.deploys(folder);
  const source = withOverrides(declared, folder, files);
  const tool = ['helm', 'kustomize', 'directory'].find((name) => source.has(name));
  const detected =
    tool ??
    (files.isFile(path.join(folder, 'Chart.yaml')) ? 'helm' : kustomizationIn(folder) ? 'kustomize' : 'directory');
  if (detected === 'helm') return helmSource(source, await localChart(folder, source.at('path'), scope), common, scope);
  return detected === 'kustomize'
    ? kustomizeSource(source, folder, common, scope)
    : directorySource(source, folder, common, scope);
}

export const application: ReleaseKind = {
  group: 'argoproj.io',
  kind: 'Application',
  folders: (declared) =>
    sourcesOf(declared).flatMap((source) => (source.has('path') && !source.has('chart') ? source.text('path') : [])),
  destination: (declared) =>
    (declared.text('spec', 'destination', 'name') || declared.text('spec', 'destination', 'server')).replace(
      /^in-cluster$|.*kubernetes\.default\.svc.*/,
      '',
    ),
  async open(declared, scope) {
    const namespace = declared.text('spec', 'destination', 'namespace') || 'default';
    const all = await Promise.all(
      sourcesOf(declared).map((source) =>
        orUnchecked(() => openOne(source, { scenario: 'default', namespace }, scope)),
      ),
    );
    return {
      releases: all.flatMap(({ releases }) => releases),
      unchecked: all.flatMap(({ unchecked = [] }) => unchecked),
    };
  },
};
