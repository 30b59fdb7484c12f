// The values of an Application's Helm source.
import path from 'node:path';
import { partition, uniqBy } from 'es-toolkit';
import type { ChartTree, GivenValues } from '../../../model/chart.ts';
import { holdsUnknown, unknownValue } from '../../../model/unknown.ts';
import { parseAssignments } from '../../../render/helm/values.ts';
import { withoutCredentials } from '../../../support/network/guard.ts';
import { decodeText } from '../../../support/text.ts';
import { type GitTree, pathWithin } from '../../declared/checkout.ts';
import type { Field } from '../../declared/field.ts';
import { filesMatching, hasWildcard, inGlobOrder, matchesDeeply } from '../../declared/globs.ts';
import type { Scope } from '../../declared/kind.ts';
import {
  assignedText,
  assignedValues,
  fixedValues,
  inlineValues,
  isEditable,
  textValues,
} from '../../declared/values.ts';
import { sourcesOf, treeOf, withBuildVariables } from './source.ts';

/** A source's chart. One from git has a `folder` in a `tree`. */
export interface SourceChart {
  chart: ChartTree;
  home?: { tree: GitTree; folder: string };
}

interface ValuesFile {
  /** Tells it from the others. */
  id: string;
  text: string;
  /** Absent unless it is in the working tree. */
  path?: string;
}

/** The tree of the source that has this `ref`. */
function referredTree(ref: string, entry: Field, scope: Scope): Promise<GitTree> {
  const holder = sourcesOf(entry.top).find((other) => other.text('ref') === ref);
  if (holder) return treeOf(holder, scope);
  throw entry.fault(`No source has the ref ${ref}. Add it to the source that holds this file.`);
}

/** The files that an entry names: from the chart, from the top of the repository, or from a source with a `ref`. */
async function filesNamed(entry: Field, source: Field, { chart, home }: SourceChart, scope: Scope) {
  const [, ref, rest = entry.text()] = /^\$(?!ARGOCD_)([\w-]+)\/(.*)/.exec(entry.text()) ?? [];
  const written = withBuildVariables(rest, source);
  if (written.includes('://') || holdsUnknown(written))
    throw entry.unchecked(`its values file ${withoutCredentials(written)} is not in this checkout`);
  const tree = ref === undefined ? home?.tree : await referredTree(ref, entry, scope);
  if (!tree) {
    const pattern = path.posix.join('.', written);
    const names = inGlobOrder([...chart.contents.keys()].filter((name) => matchesDeeply(pattern, name)));
    return names.map((id): ValuesFile => ({ id, text: decodeText(chart.contents.get(id)?.() ?? Buffer.of()) }));
  }
  const { files, revision } = tree;
  const start = home && ref === undefined && !written.startsWith('/') ? home.folder : tree.top;
  const found = filesMatching(written, (fixed) => pathWithin(start, fixed, entry, files), files, matchesDeeply);
  return found.map((id): ValuesFile => ({ id, text: files.text(id), path: revision ? undefined : id }));
}

/** Each file counts once: where it is first named, else where a pattern first matches it. */
async function valuesFromFiles(source: Field, chart: SourceChart, scope: Scope): Promise<GivenValues[]> {
  const helm = source.at('helm');
  const all: (ValuesFile & { entry: Field })[] = [];
  for (const entry of helm.items('valueFiles')) {
    const found = await filesNamed(entry, source, chart, scope);
    if (found.length === 0 && !helm.isOn('ignoreMissingValueFiles'))
      throw entry.fault(`${entry.text()} does not exist. Correct the path, which starts at the chart.`);
    all.push(...found.map((file) => ({ ...file, entry })));
  }
  const named = new Set(all.filter(({ entry }) => !hasWildcard(entry.text())).map(({ id }) => id));
  const kept = all.filter(({ id, entry }) => !hasWildcard(entry.text()) || !named.has(id));
  return uniqBy(kept, ({ id }) => id).map(({ text, entry, path: file }) =>
    file ? textValues(text, entry, scope.files, file) : fixedValues(text, entry, scope.files),
  );
}

/** The weakest first. */
export async function valuesOfSource(source: Field, chart: SourceChart, scope: Scope): Promise<GivenValues[]> {
  const helm = source.at('helm');
  const fromFiles = await valuesFromFiles(source, chart, scope);
  const inText = !helm.has('valuesObject') && helm.text('values') !== '';
  const inline = inText
    ? textValues(helm.text('values'), helm.at('values'), scope.files)
    : inlineValues(helm.at('valuesObject'));
  const given = inText || helm.has('valuesObject') || !isEditable(fromFiles) ? [...fromFiles, inline] : fromFiles;

  // Helm applies every --set, then every --set-string, then every --set-file.
  for (const parameter of partition(helm.items('parameters'), (one) => !one.isOn('forceString')).flat()) {
    const text = withBuildVariables(parameter.text('value'), source);
    const escaped = /^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, '\\,');
    const flag = parameter.isOn('forceString') ? 'setString' : 'set';
    given.push(
      assignedValues(parseAssignments(`${parameter.text('name')}=${escaped}`, flag), given, parameter.at('value')),
    );
  }
  for (const parameter of helm.items('fileParameters')) {
    const [file] = await filesNamed(parameter.at('path'), source, chart, scope);
    const changes = assignedText(parameter.text('name'), file?.text ?? unknownValue(parameter.text('name')));
    given.push(assignedValues(changes, given, parameter.at('path')));
  }
  return given;
}
