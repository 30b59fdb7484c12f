// The values of an Application's Helm source.
import path from 'node:path';
import type { ChartTree, GivenValues } from '../../../model/chart.ts';
import { holdsUnknown, unknownValue } from '../../../model/unknown.ts';
import { mergeLayers, parseAssignments } from '../../../render/helm/values.ts';
import { asText, valueAt } from '../../../support/data.ts';
import { InputError, UncheckedError } from '../../../support/errors.ts';
import { overlay } from '../../../support/keys.ts';
import { withoutCredentials } from '../../../support/network/guard.ts';
import { decodeText } from '../../../support/text.ts';
import { readYamlFile, type YamlFile } from '../../../support/yaml/place.ts';
import { pathWithin } from '../../declared/checkout.ts';
import { Field } from '../../declared/field.ts';
import { filesMatching } from '../../declared/globs.ts';
import type { Scope } from '../../declared/kind.ts';
import { inlineValues, isEditable, singleValue, textValues } from '../../declared/values.ts';

/** Argo CD fills these in, in parameters and in the paths of values files. */
function withBuildVariables(text: string, source: Field): string {
  const { name } = source.owner.reference;
  const known: Record<string, string> = {
    NAME: name,
    NAMESPACE: asText(valueAt(source.owner.object, ['spec', 'destination', 'namespace'])),
    SOURCE_PATH: source.text('path'),
    SOURCE_REPO_URL: source.text('repoURL'),
    SOURCE_TARGET_REVISION: source.text('targetRevision'),
  };
  return text.replace(
    /\$\{?ARGOCD_APP_([A-Z_\d]+)\}?/g,
    (_, variable: string) => known[variable] ?? unknownValue(variable),
  );
}

/** The files that an entry names: from the chart, from the top of the repository, or from a source with a `ref`. */
function filesNamed(entry: Field, source: Field, chart: ChartTree, { files, checkout }: Scope): YamlFile[] {
  const written = withBuildVariables(entry.text(), source);
  if (written.includes('://') || holdsUnknown(written))
    throw new UncheckedError(
      `its values file ${withoutCredentials(written)} is not in this checkout`,
      entry.location(),
    );
  const [, ref, rest = written] = /^\$([\w-]+)\/(.*)/.exec(written) ?? [];
  if (ref !== undefined) {
    const holder = new Field(source.owner).items('spec', 'sources').find((other) => other.text('ref') === ref);
    if (!holder)
      throw new InputError(
        `No source has the ref ${ref}. Add it to the source that holds this file.`,
        entry.location(),
      );
    checkout.assertMayBe({ url: holder.text('repoURL'), top: files.root }, entry);
  }
  const start = ref !== undefined || (chart.home && written.startsWith('/')) ? files.root : chart.home;
  if (start === undefined) {
    const bytes = chart.contents.get(path.posix.normalize(written))?.();
    return bytes ? [{ text: decodeText(bytes) }] : [];
  }
  const found = filesMatching(rest, (fixed) => pathWithin(start, fixed, entry, files), files);
  return found.map((file) => readYamlFile(file, files));
}

/** The weakest first. */
export function valuesOfSource(source: Field, chart: ChartTree, scope: Scope): GivenValues[] {
  const { files } = scope;
  const helm = source.at('helm');
  const fromFiles = helm.items('valueFiles').flatMap((entry) => {
    const found = filesNamed(entry, source, chart, scope);
    if (found.length > 0 || helm.isOn('ignoreMissingValueFiles'))
      return found.map((file) => textValues(file.text, entry, files, file.path));
    throw new InputError(
      `${entry.text()} does not exist. Correct the path, which starts at the chart.`,
      entry.location(),
    );
  });
  const inText = !helm.has('valuesObject') && helm.text('values') !== '';
  const inline = inText
    ? textValues(helm.text('values'), helm.at('values'), files)
    : inlineValues(helm.at('valuesObject'));
  const given = inText || helm.has('valuesObject') || !isEditable(fromFiles) ? [...fromFiles, inline] : fromFiles;

  const assign = (parameter: Field, text: string, flag: 'set' | 'setString', value?: string) => {
    const escaped = /^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, '\\,');
    const changes = parseAssignments(`${parameter.text('name')}=${escaped}`, flag).map((change) => ({
      ...change,
      value: value ?? change.value,
    }));
    given.push(
      singleValue(
        overlay(mergeLayers(given.flatMap(({ layers }) => layers())), changes),
        parameter.at(value === undefined ? 'value' : 'path'),
      ),
    );
  };
  for (const parameter of helm.items('parameters')) {
    const { value = '' } = parameter.at('value');
    assign(parameter, withBuildVariables(String(value), source), parameter.isOn('forceString') ? 'setString' : 'set');
  }
  for (const parameter of helm.items('fileParameters'))
    assign(
      parameter,
      'x',
      'setString',
      filesNamed(parameter.at('path'), source, chart, scope)[0]?.text ?? unknownValue(parameter.text('name')),
    );
  return given;
}
