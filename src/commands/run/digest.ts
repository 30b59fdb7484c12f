// The one test of "the same inputs". The cache, --changed and the base all skip a source by it.
import { omit } from 'es-toolkit';
import { type RenderedObject, wholeObject, withoutMetadata } from '../../model/object.ts';
import type { Profile } from '../../model/profile.ts';
import {
  type ChartRelease,
  type OpenSource,
  profilesOfSource,
  type Release,
  type Source,
} from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { PreviousVersion } from '../../model/upgrade.ts';
import { peekAtContents } from '../../render/helm/contents.ts';
import { withLocalDependencies } from '../../render/helm/metadata.ts';
import { buildInputsOf } from '../../render/kustomize/inputs.ts';
import { isDefinition } from '../../render/objects/definitions.ts';
import { contentsDigest } from '../../render/tools/reuse.ts';
import { givenValuesReader } from '../../sources/kinds/chart.ts';
import { openSource } from '../../sources/open.ts';
import { digestOf, sha256 } from '../../support/cache.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { asInputError, InputError, orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';

/** It is the same in another checkout, and so at the base. */
export interface Digest {
  /** Of what the source read or looked for, its declaration and its scenarios. */
  own: string;
  /** Of that, the settings, its previous version, and what its cluster's other releases share. Not of images' answers. */
  whole: string;
  /** Of where its declaration is written, which changes lines and edits but no finding. */
  layout: () => string;
  /** False if a render fetches something that may be different tomorrow. */
  lasts: boolean;
}

/** A source that has been opened, and not yet rendered. */
export interface Digested {
  source: Source;
  open: OpenSource | InputError;
  digest: Digest;
  previous?: PreviousVersion;
}

/** A source that cannot be opened has no release, and its fault as an unchecked part. */
export const partsOf = (open: Digested['open']) =>
  open instanceof InputError ? { releases: [], unchecked: [open] } : open;

/** What only chooses the sources, is digested in another form, or acts on the results. Any other setting counts. */
const BESIDE_RESULTS = [
  ...(['cwd', 'options', 'paths', 'stdin', 'configuredSources', 'exclude', 'helm', 'archTables', 'shard'] as const),
  ...(['rules', 'failOn', 'requireImages', 'offline', 'cache', 'notes', 'changed', 'base'] as const),
  ...(['configFile', 'policyPaths', 'profiles', 'standIns', 'upgradeFrom'] as const),
];

const remembered = <Key extends object>(describe: (key: Key) => unknown) =>
  memoizeWeakly((key: Key) => digestOf(describe(key)));

const settingsDigest = remembered((settings: Settings) => {
  const { policies, images, ...others } = omit(settings, BESIDE_RESULTS);
  return [policies.map(({ files, wasm }) => [files, wasm && sha256(wasm)]), images.deep, others];
});
const profileDigest = remembered((profile: Profile) => omit(profile, ['files', 'ruleLocations']));
/** A CRD is too long to parse for this. Its labels, which change with every version of its chart, bear on no other. */
const objectDigest = remembered((object: RenderedObject) => [
  object.reference,
  isDefinition(object) ? sha256(withoutMetadata(object.text)) : wholeObject(object),
]);

const PROSE = /^(?!(?:.*\/)?templates\/).*\.md$/i;

/** Helm loads a chart's README, but only `.Files` brings it into a render. */
function readChart({ chart, given, set, setString }: ChartRelease): void {
  const own = chart.charts.flatMap(({ files }) => [...files.values()]).filter(({ name }) => !PROSE.test(name));
  const texts = [
    ...own.map(({ read }) => orNothing(read)),
    ...given.map(({ text }) => orNothing(text)),
    ...set,
    ...setString,
  ];
  const printsFiles = texts.some((text) => text?.includes('Files'));
  for (const [name, read] of chart.contents) if (printsFiles || !PROSE.test(name)) orNothing(read);
}

/** Reads what a render would. Gives what else decides the render, and is no file. */
function readRelease(release: Release): {
  contents?: string;
  built?: string[];
  autoscalers?: string[];
  overlay?: unknown;
  install?: unknown;
  fetches?: boolean;
} {
  if (release.kind === 'chart') {
    readChart(release);
    // At another revision, the source has read only a commit's id, which does not tell what its dependencies resolve to.
    const contents = release.chart.home ? undefined : orNothing(() => contentsDigest(release.chart.contents));
    return { contents, install: release.controller?.install };
  }
  const built = release.objects?.map(({ text }) => text);
  if (release.kind === 'manifest') return { built, autoscalers: release.autoscalers?.map(objectDigest) };
  const { local = [], remote = [] } = orNothing(() => buildInputsOf(release)) ?? {};
  for (const file of local) orNothing(() => release.files.read(file));
  return { built, overlay: release.overlay?.kustomization, fetches: remote.length > 0 };
}

/** Opening stops at the first fault, such as a dependency that is not downloaded, but an edit behind it counts too. */
function readUnopenedChart({ path: chart, scenarios }: Source, files: Files): void {
  for (const folder of withLocalDependencies(chart, files))
    for (const [, read] of peekAtContents(folder, files)) orNothing(read);
  const valuesOf = givenValuesReader(files);
  for (const { text } of scenarios.flatMap((scenario) => orNothing(() => valuesOf(scenario)) ?? [])) orNothing(text);
}

/** Opens a source, and reads all that checking it would. */
export async function digestSource(source: Source, settings: Settings): Promise<Digested> {
  const files = new Files(source.root, settings);
  const open = await openSource(source, settings, files).catch(asInputError);
  const { releases, unchecked = [] } = partsOf(open);
  if (open instanceof InputError && source.kind === 'chart') readUnopenedChart(source, files);
  const parts = releases.map(readRelease);
  const scenarios = source.scenarios.map((one) => ({
    ...one,
    ciFile: undefined,
    valueFiles: one.valueFiles.map((file) => files.name(file)),
  }));
  const { content, layout } = files.digest();
  const faults = unchecked.map(({ message }) => message);
  const own = digestOf([source.kind, source.name, files.name(source.root), scenarios, content, parts, faults]);

  const shared = (releases.length > 0 && (await source.declared?.neighbours())) || [];
  const profiles = profilesOfSource(source, settings);
  const whole = digestOf([
    own,
    settingsDigest(settings),
    profiles.map(profileDigest),
    shared.map(objectDigest),
    source.news,
  ]);
  return { source, open, digest: { own, whole, layout, lasts: !parts.some(({ fetches }) => fetches) } };
}

/** The same source as an upgrade from that version. */
export function withPrevious(digested: Digested, previous: PreviousVersion | undefined): Digested {
  if (!previous) return digested;
  const { whole, lasts } = digested.digest;
  const digest = { whole: digestOf([whole, previous.digest.own]), lasts: lasts && previous.digest.lasts };
  return { ...digested, previous, digest: { ...digested.digest, ...digest } };
}
