// helmfile is never run: it runs the hooks and the programs that a file names, even when it is told not to.
import path from 'node:path';
import { pick } from 'es-toolkit';
import type { ObjectReference } from '../../model/api.ts';
import type { ChartTree, GivenValues } from '../../model/chart.ts';
import { mergeLayers, parseAssignments, valuesFromFile } from '../../render/helm/values.ts';
import { asList, asMapping, asText, isMapping, type Mapping } from '../../support/data.ts';
import { statOf } from '../../support/disk.ts';
import { InputError, orNothing, UncheckedError } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { overlay } from '../../support/keys.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import { readDocuments, type YamlPlace } from '../../support/yaml/place.ts';
import { declaredChart, helmOptionsAt, localChart, remoteChart } from '../declared/chart.ts';
import { pathWithin } from '../declared/checkout.ts';
import { Field, writtenAt } from '../declared/field.ts';
import { filesMatching } from '../declared/globs.ts';
import type { ReleaseKind, Scope } from '../declared/kind.ts';
import { inlineValues, singleValue } from '../declared/values.ts';
import { isHelmfile } from '../search/declarations.ts';

const scalarText = (value: unknown) => (typeof value === 'boolean' ? String(value) : asText(value));

/** Each of these changes what is rendered, in a way that only helmfile can work out. */
const BEYOND_PLAIN = [
  'inherit',
  'condition',
  'strategicMergePatches',
  'jsonPatches',
  'transformers',
  'postRenderer',
  'dependencies',
  'valuesTemplate',
  'setTemplate',
  'args',
];

const referenceTo = (name: string, namespace = ''): ObjectReference => ({
  apiVersion: 'helmfile/v1',
  kind: 'helmfile',
  namespace,
  name,
});

/** What a helmfile sets for all its releases. Most of the flags that it may hand to Helm change no render. */
function defaultsOf(top: YamlPlace): Mapping {
  const { args, ...defaults } = asMapping(top.at('helmDefaults').value);
  const changesRender = asList(args).some((flag) => /^(?:--set|--values|-f|--post-renderer)/.test(asText(flag)));
  return {
    ...pick(asMapping(top.value), ['apiVersions', 'kubeVersion']),
    ...pick(defaults, ['postRenderer', 'skipSchemaValidation']),
    ...(changesRender && { args }),
  };
}

/** The files of the checkout that an entry of `helmfiles` names. */
function filesNamed(pattern: string, folder: string, files: Files): string[] {
  const inside = (fixed: string) => {
    const start = path.resolve(folder, fixed);
    files.assertInside(start);
    return start;
  };
  const found = orNothing(() => filesMatching(pattern, inside, files)) ?? [];
  return found.filter((file) => !files.outsideReason(file));
}

/** Its releases; or, where that takes helmfile itself, one declaration that says why. */
export function readHelmfile(file: string, files: Files, above: string[] = []): Field[] {
  const name = files.name(file);
  const whole = (reason: string, line = 1) =>
    new Field({ reference: referenceTo(name), object: { reason }, writers: () => [], standIn: { file: name, line } });
  const offset = files
    .text(file)
    .replace(/^\s*#.*/gm, (comment) => comment.replaceAll('{', ' '))
    .indexOf('{{');
  if (offset >= 0) return [whole('it is a template', lineIndexAt(files.text(file), offset) + 1)];
  if (above.includes(file)) throw new InputError('This helmfile includes itself. Remove the loop.', { file: name });

  const documents = readDocuments(file, files).filter(({ value }) => isMapping(value));
  const repositories = documents.flatMap((top) => asList(top.at('repositories').value));
  return documents.flatMap((top) => [
    ...(top.at('bases').value ? [whole('it builds on bases', top.at('bases').line())] : []),
    ...top.items('helmfiles').flatMap((entry) => {
      const pattern = entry.text() || entry.text('path');
      const included = filesNamed(pattern, path.dirname(file), files);
      if (included.length === 0) return whole(`it includes ${pattern}`, entry.line());
      return included.flatMap((nested) =>
        isHelmfile(nested) && nested !== file ? [] : readHelmfile(nested, files, [...above, file]),
      );
    }),
    ...top.items('releases').flatMap((release) => {
      const reference = referenceTo(
        release.text('name'),
        release.text('namespace') || top.text('namespace') || 'default',
      );
      const object = { ...defaultsOf(top), ...asMapping(release.value), repositories, folder: path.dirname(file) };
      return release.at('installed').value === false
        ? []
        : new Field({ reference, object, writers: writtenAt(release) });
    }),
  ]);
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
      throw new UncheckedError(`helmfile would make a chart of ${address}`, field.location());
    return localChart(folder, field, scope);
  }
  const slash = address.startsWith('oci://') ? address.lastIndexOf('/') : address.indexOf('/');
  const [prefix, name] = [address.slice(0, slash), address.slice(slash + 1)];
  const listed = release.items('repositories').find((one) => one.text('name') === prefix);
  if (!listed && !address.startsWith('oci://'))
    throw new UncheckedError(
      `its helmfile lists no repository for ${address}`,
      field.location(),
      'Add it under repositories.',
    );
  const repository = listed
    ? (listed.isOn('oci') ? 'oci://' : '') + listed.text('url').replace(/^oci:\/\//, listed.isOn('oci') ? '' : '$&')
    : prefix;
  return remoteChart(
    { repository, name, version: release.text('version') },
    { field: release.has('version') ? release.at('version') : field },
    scope,
  );
}

function valuesOfRelease(release: Field, { files }: Scope): GivenValues[] {
  const fileAt = (entry: Field) => pathWithin(release.text('folder'), entry.text(), entry, files);
  const given = release.items('values').flatMap((entry) => {
    if (isMapping(entry.value)) return inlineValues(entry);
    if (/\.gotmpl$|:\/\/|\*/.test(entry.text()))
      throw new UncheckedError(
        `only helmfile can read its values in ${withoutCredentials(entry.text())}`,
        entry.location(),
      );
    if (files.isFile(fileAt(entry))) return valuesFromFile(fileAt(entry), 'user', files);
    if ((release.text('missingFileHandler') || 'Error') !== 'Error') return [];
    throw new InputError(
      `${entry.text()} does not exist. Correct the path, which is relative to this file.`,
      entry.location(),
    );
  });
  // A fix needs a place among the release's own values.
  if (!release.has('values')) given.push(inlineValues(release.at('values', 0)));
  for (const flag of ['set', 'setString'] as const) {
    for (const entry of release.items(flag)) {
      const text = entry.has('values')
        ? `{${entry.texts('values').join()}}`
        : scalarText(entry.at('value').value).replaceAll(',', '\\,');
      const fromFile = entry.has('file') && files.text(fileAt(entry.at('file')));
      const changes = parseAssignments(`${entry.text('name')}=${text}`, flag).map((change) => ({
        ...change,
        value: fromFile || change.value,
      }));
      given.push(
        singleValue(overlay(mergeLayers(given.flatMap(({ layers }) => layers())), changes), entry.at('value')),
      );
    }
  }
  return given;
}

export const helmfileRelease: ReleaseKind = {
  group: 'helmfile',
  kind: 'helmfile',
  folders: (release) => [localFolder(release) ?? []].flat(),
  destination: (release) => release.text('kubeContext'),
  async open(release, scope) {
    const advice = 'If you trust it, pipe the output of `helmfile template` to `arch-lint -`.';
    if (!release.has('folder')) throw new UncheckedError(release.text('reason'), release.location(), advice);
    // Checked bare, its chart would pass for what the cluster gets.
    const folder = localFolder(release);
    if (folder) scope.deploys(folder);
    const beyond = BEYOND_PLAIN.find((key) => release.has(key));
    if (beyond)
      throw new UncheckedError(`only helmfile can apply its ${beyond}`, release.at(beyond).location(), advice);
    const { name, namespace } = release.owner.reference;
    const [chart, unknownValues] = [
      await chartOfRelease(release, scope),
      release.items('secrets').map((entry) => entry.text() || 'its secrets'),
    ];
    return {
      releases: [
        declaredChart({
          field: release,
          chart,
          name,
          namespace,
          unknownValues,
          given: valuesOfRelease(release, scope),
          ...helmOptionsAt(release),
        }),
      ],
    };
  },
};
