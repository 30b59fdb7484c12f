import path from 'node:path';
import type { ChartTree, GivenValues } from '../../../model/chart.ts';
import { holdsUnknown } from '../../../model/unknown.ts';
import { isWithin } from '../../../render/helm/metadata.ts';
import { parseAssignments, valuesFromFile } from '../../../render/helm/values.ts';
import { isEmpty, isMapping, type KeyPath } from '../../../support/data.ts';
import { statOf } from '../../../support/disk.ts';
import { withoutCredentials } from '../../../support/network/guard.ts';
import { readDocuments } from '../../../support/yaml/place.ts';
import { declaredChart, helmOptionsAt, localChart, remoteChart } from '../../declared/chart.ts';
import { pathWithin } from '../../declared/checkout.ts';
import type { Field } from '../../declared/field.ts';
import type { ReleaseKind, Scope } from '../../declared/kind.ts';
import { assignedText, assignedValues, inlineValues, textValues } from '../../declared/values.ts';
import { withoutReferences } from './read.ts';
import { isHarmless, isUnderstood } from './shapes.ts';

/** What reading the file adds to a release. */
const ADDED = ['repositories', 'lockFile', 'folder', 'reason'];

/** The version that `helmfile deps` has pinned within the release's range. */
function lockedVersion(release: Field, name: string, { files }: Scope): string | undefined {
  const file = release.text('lockFile');
  const locked = files.isFile(file) ? readDocuments(file, files).flatMap((top) => top.items('dependencies')) : [];
  const versions = locked
    .filter((one) => one.text('name') === path.posix.basename(name))
    .map((one) => one.text('version'));
  return versions.find((version) => isWithin(version, release.text('version')));
}

function localFolder(release: Field): string | undefined {
  const target = path.resolve(release.text('folder'), release.text('chart'));
  return /^\.{0,2}\//.test(release.text('chart')) || (release.has('chart') && statOf(target)) ? target : undefined;
}

function chartOfRelease(release: Field, scope: Scope): Promise<ChartTree> {
  const [field, address] = [release.at('chart'), release.text('chart')];
  if (localFolder(release)) {
    const folder = pathWithin(release.text('folder'), address, field, scope.files);
    if (statOf(folder)?.isDirectory() && !scope.files.isFile(path.join(folder, 'Chart.yaml')))
      throw field.unchecked(`helmfile would make a chart of ${address}`);
    return localChart(folder, field, scope);
  }
  const slash = address.startsWith('oci://') ? address.lastIndexOf('/') : address.indexOf('/');
  const [prefix, name] = [address.slice(0, slash), address.slice(slash + 1)];
  const listed = release.items('repositories').find((one) => one.text('name') === prefix);
  if (!listed && !address.startsWith('oci://'))
    throw field.unchecked(`its helmfile lists no repository for ${address}`, 'Add it under repositories.');
  if (listed?.text('url').includes('{{')) throw field.unchecked(`only helmfile can fill in the address of ${prefix}`);
  const url = listed?.text('url') ?? prefix;
  const repository = listed?.isOn('oci') ? `oci://${url.replace(/^oci:\/\//, '')}` : url;
  return remoteChart(
    { repository, name, version: (listed && lockedVersion(release, name, scope)) ?? release.text('version') },
    { field: release.has('version') ? release.at('version') : field },
    scope,
  );
}

const escaped = (text: string) => text.replace(/[{},]/g, '\\$&');

function valuesOfRelease(release: Field, { files }: Scope): GivenValues[] {
  const fileAt = (entry: Field, prefix = '') => pathWithin(release.text('folder'), prefix + entry.text(), entry, files);
  const given = release.items('values').flatMap((entry) => {
    if (isMapping(entry.value)) return inlineValues(entry);
    if (typeof entry.value !== 'string')
      throw entry.fault('An entry of values must be a path, or KEY: VALUE pairs. Correct it.');
    if (/\.gotmpl$|:\/\/|\*|\{\{/.test(entry.text()) || holdsUnknown(entry.text()))
      throw entry.unchecked(`only helmfile can read its values in ${withoutCredentials(entry.text())}`);
    const file = fileAt(entry, release.text('valuesPathPrefix'));
    if (files.isFile(file)) {
      const legible = withoutReferences(files.text(file));
      return legible === files.text(file)
        ? valuesFromFile(file, 'user', files)
        : textValues(legible, entry, files, file);
    }
    if ((release.text('missingFileHandler') || 'Error') !== 'Error') return [];
    throw entry.fault(`${entry.text()} does not exist. Correct the path, which is relative to this file.`);
  });
  // A fix needs a place among the release's own values.
  if (!release.has('values')) given.push(inlineValues(release.at('values', 0)));
  const assign = (entry: Field, changesFor: (name: string) => { path: KeyPath; value: unknown }[]) =>
    given.push(assignedValues(changesFor(escaped(entry.text('name'))), given, entry.at('value')));
  // An empty value sets nothing.
  for (const flag of ['set', 'setString'] as const) {
    for (const entry of release.items(flag)) {
      const items = entry.items('values').map(({ value }) => escaped(String(value)));
      const list = items.length > 0 && !entry.text('file') ? `{${items.join()}}` : '';
      const text = escaped(entry.text('value')) || list;
      if (text) assign(entry, (name) => parseAssignments(`${name}=${text}`, flag));
    }
  }
  for (const entry of release.items('set'))
    if (!entry.text('value') && entry.text('file'))
      assign(entry, (name) => assignedText(name, files.text(fileAt(entry.at('file')))));
  return given;
}

/** The first of its fields that only helmfile can work out. Before version 1, it took any file for a template. */
function beyondPlain(release: Field): string | undefined {
  const stated = Object.entries(release.mapping()).filter(([key, value]) => !ADDED.includes(key) && !isEmpty(value));
  const templated = stated.find(([key, value]) => !isHarmless(key) && JSON.stringify(value).includes('{{'));
  return stated.find(([key]) => !isUnderstood(key))?.[0] ?? templated?.[0];
}

export const helmfileRelease: ReleaseKind = {
  group: 'helmfile',
  kind: 'helmfile',
  folders: (release) => [localFolder(release) ?? []].flat(),
  destination: (release) => release.text('kubeContext'),
  async open(release, scope) {
    const advice = 'If you trust it, pipe the output of `helmfile template` to `arch-lint -`.';
    // Checked bare, its chart would pass for what the cluster gets.
    const folder = localFolder(release);
    if (folder) scope.deploys(folder);
    if (release.has('reason')) throw release.unchecked(release.text('reason'), advice);
    const beyond = beyondPlain(release);
    if (beyond) throw release.at(beyond).unchecked(`only helmfile can apply its ${beyond}`, advice);
    if (!release.text('chart')) throw release.fault('This release has no chart. Add one.');
    const { name, namespace } = release.owner.reference;
    const chart = await chartOfRelease(release, scope);
    const given = valuesOfRelease(release, scope);
    const unknownValues = release.items('secrets').map((entry) => entry.text() || 'its secrets');
    const options = helmOptionsAt(release);
    return {
      releases: [
        declaredChart({ field: release, chart, name, namespace, given, controller: { unknownValues }, ...options }),
      ],
    };
  },
};
