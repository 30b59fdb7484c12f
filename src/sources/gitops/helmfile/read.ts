// helmfile is never run: it runs the hooks and the programs that a file names, even when it is told not to.
import path from 'node:path';
import { omitBy, pick } from 'es-toolkit';
import { isScalar, parseDocument, visit } from 'yaml';
import type { ObjectReference } from '../../../model/api.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { asList, asMapping, asText, isEmpty, isMapping, type Mapping } from '../../../support/data.ts';
import { InputError, orNothing } from '../../../support/errors.ts';
import type { Files } from '../../../support/files.ts';
import { withoutCredentials } from '../../../support/network/guard.ts';
import { lineIndexAt } from '../../../support/yaml/documents.ts';
import { readDocuments, type YamlPlace } from '../../../support/yaml/place.ts';
import { Field, fieldAt } from '../../declared/field.ts';
import { filesMatching } from '../../declared/globs.ts';
import { checkShape } from '../../declared/shape.ts';
import { placeholderIn } from '../../search/placeholders.ts';
import { HELMFILE } from './shapes.ts';

const referenceTo = (name: string, namespace = ''): ObjectReference => ({
  apiVersion: 'helmfile/v1',
  kind: 'helmfile',
  namespace,
  name,
});

/** helmfile has such a value fetched from a vault or the like. */
export const withoutReferences = (text: string) =>
  text.replace(/\b(?:secret)?ref\+[\w-]+:\/\/[^\s+"']*\+?/g, unknownValue('reference'));

/** Unlike Helm, helmfile reads YAML 1.2, where `yes` is a word. A version and a value for --set stay as they were typed. */
function asHelmfileReads(top: YamlPlace): Field {
  const tree = parseDocument(top.document.text, { merge: true, uniqueKeys: false, logLevel: 'silent' });
  visit(tree, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(value) || value.value === null) return;
      const isInValues = ancestors.some((above) => 'key' in above && String(above.key) === 'values');
      const name = isInValues ? '' : String(key);
      if (name === 'installed' && value.type === 'PLAIN' && /^(?:y|yes|on|n|no|off)$/i.test(value.source ?? ''))
        value.value = /^(?:y|on)/i.test(value.source ?? '');
      else if (['value', 'version', 'kubeVersion'].includes(name)) value.value = value.source;
    },
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string') scalar.value = withoutReferences(scalar.value);
    },
  });
  // Reading `top` has held its aliases to the limit.
  const object = asMapping(tree.errors.length === 0 ? tree.toJS({ maxAliasCount: -1 }) : top.value);
  return fieldAt(top, referenceTo(''), object);
}

/** What a helmfile sets for all its releases. Most of the flags that it may hand to Helm change no render. */
function defaultsOf(state: Mapping): Mapping {
  const defaults = asMapping(state.helmDefaults);
  const args = [defaults.args, defaults.syncArgs].flatMap(asList);
  const changesRender = args.some((flag) => /^(?:--set|--values|-f|--post-renderer)/.test(asText(flag)));
  return {
    ...pick(state, ['apiVersions', 'kubeVersion', 'defaultInherit']),
    ...pick(defaults, ['postRenderer', 'skipSchemaValidation', 'kubeContext']),
    ...(changesRender && { args }),
  };
}

/** The files of the checkout that an entry of `helmfiles` or `bases` names. */
function filesNamed(entry: Field, file: string, files: Files): string[] {
  const inside = (fixed: string) => {
    const start = path.resolve(path.dirname(file), fixed);
    files.assertInside(start);
    return start;
  };
  const found = orNothing(() => filesMatching(entry.text() || entry.text('path'), inside, files)) ?? [];
  return found.filter((own) => own !== file && !files.outsideReason(own));
}

/** The line that makes the whole file a template. In any but a .gotmpl file, an action inside a string does not. */
function templateLine(file: string, files: Files): number | undefined {
  const text = files.text(file).replace(/^\s*#.*/gm, (comment) => comment.replaceAll('{', ' '));
  const offset = text.indexOf('{{');
  const isPlain = () =>
    readDocuments(file, files).every(({ value }) => !value || (isMapping(value) && !placeholderIn(value, /(?!)/)));
  return offset < 0 || (!file.endsWith('.gotmpl') && orNothing(isPlain)) ? undefined : lineIndexAt(text, offset) + 1;
}

const documentsIn = (file: string, files: Files) =>
  readDocuments(file, files).flatMap((top) => (isMapping(top.value) ? asHelmfileReads(top) : []));

/** The helmfiles that this one reads as parts of itself. */
export function includedBy(file: string, files: Files): string[] {
  const documents = orNothing(() => (templateLine(file, files) ? [] : documentsIn(file, files))) ?? [];
  return documents.flatMap((top) => top.items('helmfiles')).flatMap((entry) => filesNamed(entry, file, files));
}

/** Its releases; or, where that takes helmfile itself, one declaration that says why. */
export function readHelmfile(file: string, files: Files, above: string[] = []): Field[] {
  const name = files.name(file);
  const whole = (reason: string, line = 1) =>
    new Field({ reference: referenceTo(name), object: { reason }, writers: () => [], standIn: { file: name, line } });
  const line = templateLine(file, files);
  if (line) return [whole('it is a template', line)];
  if (above.includes(file)) throw new InputError('This helmfile includes itself. Remove the loop.', { file: name });

  const documents = documentsIn(file, files);
  for (const top of documents) checkShape(top, HELMFILE);
  // A later document's key replaces an earlier one's.
  const state: Mapping = Object.assign({}, ...documents.map((top) => omitBy(top.mapping(), isEmpty))) as Mapping;
  const overrides = pick(state, ['namespace', 'kubeContext', 'chart']);
  const repositories = documents.flatMap((top) => asList(top.at('repositories').value));
  const lockFile = path.resolve(
    path.dirname(file),
    asText(state.lockFilePath) || file.replace(/\.ya?ml(?:\.gotmpl)?$/, '.lock'),
  );

  const declared = (release: Field, top: Field): Field[] => {
    const own: Mapping = {
      ...defaultsOf(state),
      ...omitBy(release.mapping(), (value) => value === null),
      ...overrides,
    };
    if (!release.text('name') && !own.inherit && !own.defaultInherit)
      throw release.fault('This release has no name. Add one, or correct the indentation.');
    const isReplaced = top.at('releases').value !== state.releases;
    const reason = isReplaced ? 'the releases of a later document replace it, so helmfile passes it over' : undefined;
    const object = { ...own, repositories, lockFile, reason, folder: path.dirname(file) };
    const reference = referenceTo(release.text('name'), asText(own.namespace) || 'default');
    const writers: Field['owner']['writers'] = (keys) => release.at(...keys).writers();
    return release.at('installed').value === false ? [] : [new Field({ reference, object, writers })];
  };
  return documents.flatMap((top) => [
    ...(top.has('bases') ? [whole('it builds on bases', top.at('bases').location()?.line)] : []),
    ...top.items('helmfiles').flatMap((entry) => {
      const included = filesNamed(entry, file, files);
      if (included.length === 0)
        return whole(`it includes ${withoutCredentials(entry.text() || entry.text('path'))}`, entry.location()?.line);
      return included.flatMap((nested) => readHelmfile(nested, files, [...above, file]));
    }),
    ...top.items('releases').flatMap((release) => declared(release, top)),
  ]);
}
