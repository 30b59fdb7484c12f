// Which sources of the repository read a file. Nothing is searched until a fix asks.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { escapeRegExp, memoize, uniq, uniqBy } from 'es-toolkit';
import type { Reader, ReadersOf } from '../../analysis/context.ts';
import type { Failure } from '../../model/api.ts';
import { profilesOfSource, type Release, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { localPathOf, peekAtMetadata } from '../../render/helm/metadata.ts';
import { buildInputsOf } from '../../render/kustomize/inputs.ts';
import { Gate } from '../../report/gate/gate.ts';
import { openSource } from '../../sources/open.ts';
import { once } from '../../support/data.ts';
import { asInputError, orNothing } from '../../support/errors.ts';
import { Files, type Texts } from '../../support/files.ts';
import { displayPath, isInside, realPath } from '../../support/paths.ts';
import { plainName, type RunContext, withSource } from './context.ts';
import { digestSource, partsOf, withPrevious } from './digest.ts';
import { type Found, type Known, repositorySources } from './repository.ts';

/** The files that a fix may change, of those that a release reads. */
function filesOf(release: Release): (string | undefined)[] {
  if (release.kind === 'manifest') return [release.file, ...(release.others ?? [])].map((file) => file.path);
  if (release.kind === 'kustomization') return [...buildInputsOf(release).local];
  const own = release.chart.charts.flatMap(({ files }) => [...files.values()].flatMap((file) => file.path ?? []));
  const defaults = own
    .filter((file) => path.basename(file) === 'Chart.yaml')
    .map((file) => path.resolve(file, '../values.yaml'));
  return [...own, ...defaults, ...release.given.flatMap(({ layers }) => layers().map(({ at }) => at?.file))];
}

/** Each with its links followed, and as the source spells it. */
type Spellings = Map<string, string>;

interface Reads {
  byCharts: Spellings;
  byOthers: Spellings;
  /** Where it cannot be rendered here: all that it looked at. */
  unrendered: Spellings;
}

const spellingsOf = (files: (string | undefined)[]): Spellings =>
  new Map(uniq(files).flatMap((file) => (file ? [[realPath(file), file] as const] : [])));

async function readsOf({ source, settings }: Known): Promise<Reads> {
  const files = new Files(source.root, settings);
  const { releases } = partsOf(await openSource(source, settings, files).catch(asInputError));
  const readBy = (own: Release[]) => spellingsOf(own.flatMap((release) => orNothing(() => filesOf(release)) ?? []));
  return {
    byCharts: readBy(releases.filter(({ kind }) => kind === 'chart')),
    byOthers: readBy(releases.filter(({ kind }) => kind !== 'chart')),
    unrendered: spellingsOf(releases.length === 0 && source.declared ? [...files.consulted] : []),
  };
}

/** Spares most charts of a repository from being opened. */
function mayRead({ source, settings }: Known, files: string[]): boolean {
  if (source.kind === 'manifest') return files.includes(realPath(source.path));
  if (source.kind !== 'chart') return true;
  const given = source.scenarios.flatMap(({ valueFiles, inlineValues = [] }) => [
    ...valueFiles,
    ...inlineValues.map(({ file }) => path.resolve(settings.cwd, file)),
  ]);
  if ([source.path, ...given].map(realPath).some((own) => files.some((file) => isInside(own, file)))) return true;
  const metadata = peekAtMetadata(source.path, new Files(source.root, settings));
  return existsSync(path.join(source.path, 'charts')) || (metadata?.dependencies.some(localPathOf) ?? false);
}

/** Whether a declaration that does not parse speaks of the file, or of a folder above it. */
function mayUse({ location }: Failure, file: string, { root }: Source, settings: Settings): boolean {
  const text = location && orNothing(() => new Files(root, settings).text(path.resolve(settings.cwd, location.file)));
  const steps = displayPath(realPath(root), file).split('/');
  const names = steps.map((_, index) => escapeRegExp(steps.slice(0, index + 1).join('/')));
  return !!text && new RegExp(String.raw`(?<![\w-])(?:${names.join('|')})/?(?![\w:./-])`).test(text);
}

export function readersIn(found: Found, run: RunContext): ReadersOf {
  const repository = once(() => repositorySources(found, run.settings));
  const reads = memoize(readsOf);
  const readerOf = memoize(async (known: Known): Promise<Reader> => {
    const { source, settings, hasNoCluster } = known;
    const { byCharts, byOthers } = await reads(known);
    const spell = (file: string) => byCharts.get(realPath(file)) ?? byOthers.get(realPath(file)) ?? file;
    return {
      name: source.name,
      hasNoCluster,
      spelling: (texts: Texts) => new Map([...texts].map(([file, text]) => [spell(file), text])),
      digest: once(
        async () => withPrevious(await digestSource(source, settings), await run.previousOf?.(source)).digest.whole,
      ),
      screen: (text, rendered) => Gate.of(rendered, settings).text(text),
      open: (use) => withSource(source, { ...run, settings, readersOf: undefined }, use),
    };
  });
  const deployed = once(async () => {
    const releases = (await repository()).sources.filter(({ source }) => source.declared);
    return (await Promise.all(releases.map(reads))).flatMap(({ byCharts, byOthers }) => [byCharts, byOthers]);
  });
  /** A release says where what it deploys belongs, so that is no source of its own. */
  const isDeployed = async (known: Known) => {
    if (!known.isGuess) return false;
    const { byCharts, byOthers } = await reads(known);
    const own = [...byCharts.keys(), ...byOthers.keys()];
    return (await deployed()).some((files) => own.every((file) => files.has(file)));
  };

  return async (own, edited, isForCharts) => {
    const files = edited.map(realPath);
    const { sources, failures } = await repository();
    const ownProfiles = profilesOfSource(own, run.settings).map(({ name }) => name);
    const isOwn = ({ source, settings, hasNoCluster }: Known) =>
      source.name === own.name &&
      (isDeepStrictEqual(source.scenarios, own.scenarios) || !!source.declared) &&
      (!!hasNoCluster || profilesOfSource(source, settings).every(({ name }) => ownProfiles.includes(name)));
    const isReader = async (known: Known) => {
      if (isOwn(known) || !mayRead(known, files)) return false;
      const { byCharts, byOthers, unrendered } = await reads(known);
      // What carries a release's values to its controller has no pod that they could move.
      const read = [byCharts, ...(isForCharts ? [] : [byOthers])];
      if (plainName(known.source) === plainName(own)) read.push(unrendered);
      return read.some((one) => files.some((file) => one.has(file))) && !(await isDeployed(known));
    };
    const answers = await Promise.all(sources.map(isReader));
    const readers = uniqBy(
      sources.filter((_, index) => answers[index]),
      ({ source, settings }) => JSON.stringify([source.name, source.scenarios, profilesOfSource(source, settings)]),
    );
    const unread = failures.find((failure) => files.some((file) => mayUse(failure, file, own, run.settings)));
    return { readers: await Promise.all(readers.map(readerOf)), unknown: unread?.location?.file };
  };
}
