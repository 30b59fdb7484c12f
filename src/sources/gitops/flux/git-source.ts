// The files behind a sourceRef.
import path from 'node:path';
import { uniq } from 'es-toolkit';
import { holdsUnknown } from '../../../model/unknown.ts';
import type { UncheckedError } from '../../../support/errors.ts';
import { isInside } from '../../../support/paths.ts';
import { isVersionRange } from '../../../support/tools/revisions.ts';
import { type GitTree, pathIn, pathWithin, type Revision } from '../../declared/checkout.ts';
import type { Field } from '../../declared/field.ts';
import type { Scope } from '../../declared/kind.ts';
import { sourceIgnore } from './ignored.ts';
import { labelOf, nameAt } from './references.ts';

export interface Artifact extends GitTree {
  isIgnored: (file: string) => boolean;
  /** The folders that Flux fills from other repositories, each with its entry of `include`. */
  included: { folder: string; entry: Field }[];
}

/** Where a copy rule has the artifact start, if it copies a whole folder and keeps its name. */
function startOf(rule: Field): string | undefined {
  const [, alias, from = '', glob] = /^@([^/]+)\/([^*?[{]*?)\/?(\*\*)?$/.exec(rule.text('from')) ?? [];
  const to = rule
    .text('to')
    .replace(/^@artifact\/?/, '')
    .replace(/\/$/, '');
  const copy = glob || !rule.text('to').endsWith('/') ? to : path.posix.join(to, path.posix.basename(from));
  if (!alias || rule.has('strategy') || (copy !== '' && !`/${from}`.endsWith(`/${copy}`))) return undefined;
  return `${alias}/${from.slice(0, from.length - copy.length).replace(/\/$/, '')}`;
}

/** An artifact is followed only where it is one folder of a git source, less what its rules leave out. */
async function generatedArtifact(reference: Field, scope: Scope): Promise<Artifact> {
  const name = nameAt(reference);
  const generator = scope.find(name);
  const artifact = generator?.items('spec', 'artifacts').find((one) => one.text('name') === name.name);
  const starts = uniq(artifact?.items('copy').map(startOf) ?? []);
  const [alias, ...folder] = starts[0]?.split('/') ?? [];
  const origin = generator?.items('spec', 'sources').find((source) => source.text('alias') === alias);
  if (starts.length > 1 || origin?.text('kind') !== 'GitRepository')
    throw reference.unchecked(`its ${labelOf(name)} is not a copy of one folder of this repository`);
  const source = await artifactAt(origin, scope);
  return { ...source, top: pathWithin(source.top, folder.join('/'), origin, source.files) };
}

/** The strongest first. */
const REVISIONS: Record<string, (text: string) => string> = {
  commit: (text) => text,
  name: (text) => text,
  semver: (text) => (isVersionRange(text) ? text : `=${text}`),
  tag: (text) => `refs/tags/${text}`,
  branch: (text) => `refs/heads/${text}`,
};

function revisionOf(ref: Field): Revision | undefined {
  const [key, spell] = Object.entries(REVISIONS).find(([own]) => ref.text(own) !== '') ?? [];
  return key && spell ? { name: spell(ref.text(key)), field: ref.at(key) } : undefined;
}

/** Throws an UncheckedError unless the source is this git repository. */
async function artifactAt(reference: Field, scope: Scope): Promise<Artifact> {
  const name = nameAt(reference);
  if (name.kind === 'ExternalArtifact') return generatedArtifact(reference, scope);
  if (name.kind !== 'GitRepository')
    throw reference.unchecked(`its files come from the ${labelOf(name)}, not from this checkout`);
  const parents = scope.parent?.at('spec', 'sourceRef');
  const spec = scope.find(name)?.at('spec');
  const url = spec?.text('url') ?? '';
  const isOwn = parents !== undefined && labelOf(nameAt(parents)) === labelOf(name);
  const source = { url: holdsUnknown(url) ? '' : url, revision: spec && revisionOf(spec.at('ref')), isOwn };
  const tree = await scope.checkout.open(source, reference, scope);
  const included = (spec?.items('include') ?? []).map((entry) => ({
    entry,
    folder: pathWithin(tree.top, entry.text('toPath') || entry.text('repository', 'name'), entry, tree.files),
  }));
  return { ...tree, included, isIgnored: sourceIgnore(tree, spec?.text('ignore') ?? '') };
}

/** Says that the files which an entry of `include` brings cannot be read here. */
export function notIncluded({ entry }: Artifact['included'][number], field: Field): UncheckedError {
  const reason = `it needs files that its source includes from the GitRepository ${entry.text('repository', 'name')}`;
  return field.unchecked(reason, 'Run arch-lint in that repository.');
}

/** The source that `reference` names, and the absolute path of what `field` names in it. */
export async function pathInSource(reference: Field, field: Field, scope: Scope, written = field.text()) {
  const artifact = await artifactAt(reference, scope);
  const target = pathWithin(artifact.top, written, field, artifact.files);
  const included = artifact.included.find(({ folder }) => isInside(folder, target));
  if (included) throw notIncluded(included, field);
  return { artifact, target: pathIn(artifact, written, field) };
}
