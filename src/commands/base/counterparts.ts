// Which source of the base answers to which of today. Most have kept their name; `FINDERS` pair the others.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { difference, differenceBy, memoize, uniq } from 'es-toolkit';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { peekAtMetadata } from '../../render/helm/metadata.ts';
import { openSource } from '../../sources/open.ts';
import { orElse } from '../../support/debug.ts';
import { Files } from '../../support/files.ts';
import { plainName } from '../run/context.ts';
import { objectsIn } from './moves.ts';
import { type Base, sourcesAt } from './open.ts';
import { atBase } from './tree.ts';

export interface Counterparts {
  /** By the name of today's source, which each has taken. */
  earlier: Map<string, Source>;
  /** The base's sources that answer to none of today. */
  gone: Source[];
}

/** The sources of each side that have no counterpart so far. */
interface Unpaired {
  come: Source[];
  gone: Source[];
  base: Base;
  /** Today's. */
  settings: Settings;
}

type Match = [today: Source, earlier: Source];
type Finder = (unpaired: Unpaired) => Match[] | Promise<Match[]>;

export const nameOfChart = ({ kind, path, root }: Source, settings: Settings) =>
  kind === 'chart' ? peekAtMetadata(path, new Files(root, settings))?.name : undefined;

const onItsCluster = (name: string, { declared }: Source) =>
  declared ? [JSON.stringify([name, declared.memberOf.map((cluster) => cluster.name)])] : [];

const foundAt = ({ run }: Base, paths: string[]) => sourcesAt({ ...run.settings, paths, archTables: [] });

/** Those that share a mark with each other, and with no third. Only a chart may have gone to several places. */
function paired(unpaired: Unpaired, marksOf: (source: Source, settings: Settings) => string[]): Match[] {
  const { come, gone, base, settings } = unpaired;
  const marks = memoize((source: Source) => marksOf(source, gone.includes(source) ? base.run.settings : settings));
  const alike = (source: Source, others: Source[]) =>
    others.filter((other) => marks(source).some((mark) => marks(other).includes(mark)));
  return come.flatMap((source): Match[] => {
    const [old, rival] = alike(source, gone);
    return old && !rival && (source.kind === 'chart' || alike(old, come).length === 1) ? [[source, old]] : [];
  });
}

/** The base holds it, but its search passed over it, as its config excluded it. */
const passedOver: Finder = async ({ come, base }) => {
  const paths = uniq(come.flatMap((source) => (source.declared ? [] : (atBase(base, source.path) ?? []))));
  const found = new Map((await foundAt(base, paths)).map((old) => [old.name, old]));
  return come.flatMap((source): Match[] => {
    const old = found.get(source.name);
    return old ? [[source, old]] : [];
  });
};

/** The run's paths are today's, so they need not lead to where a chart used to be. */
function deletedCharts(base: Base): string[] {
  const deleted = base.changed.filter((file) => path.basename(file) === 'Chart.yaml' && !existsSync(file));
  const folders = deleted.flatMap((file) => atBase(base, path.dirname(file)) ?? []);
  return folders.filter((folder) => !existsSync(path.resolve(folder, '../../Chart.yaml')));
}

/** A release is known by its plain name, a chart by the name in its Chart.yaml, and a manifest by its objects. */
const renamed: Finder = async (unpaired) => {
  const { come, gone, base } = unpaired;
  const outside = come.some(({ kind }) => kind === 'chart') ? await foundAt(base, deletedCharts(base)) : [];
  const charts = differenceBy(outside, base.sources, ({ name }) => name).filter(({ kind }) => kind === 'chart');
  return paired({ ...unpaired, gone: [...gone, ...charts] }, (source, settings) => {
    if (source.kind === 'manifest') return objectsIn(source, settings).map(({ mark }) => mark);
    return [nameOfChart(source, settings) ?? onItsCluster(plainName(source), source)].flat();
  });
};

const ownName = (source: Source) => plainName(source).replace(/.*\//, '');

const peekAt = (source: Source, settings: Settings) =>
  orElse('a release that may have moved', undefined, () => openSource(source, settings));

/** Many releases may share a chart, so a renamed one must also have kept one of its names, or its values. */
async function marksOfInstall(source: Source, settings: Settings): Promise<string[]> {
  const [release] = (source.name.startsWith('HelmRelease/') && (await peekAt(source, settings))?.releases) || [];
  if (release?.kind !== 'chart' || release.controller?.install?.lingers !== false) return [];
  const kept = [ownName(source), release.name, release.given.map(({ text }) => text())];
  return kept.flatMap((one) => onItsCluster(JSON.stringify([release.chart.charts[0].id, one]), source));
}

/** Flux uninstalls a HelmRelease that is renamed, or moved to another namespace, which its author may not expect. */
const reinstalled: Finder = async (unpaired) => {
  const { come, gone, base, settings } = unpaired;
  if (come.length === 0 || gone.length === 0) return [];
  const marks = new Map<Source, string[]>();
  for (const source of come) marks.set(source, await marksOfInstall(source, settings));
  for (const source of gone) marks.set(source, await marksOfInstall(source, base.run.settings));
  return paired(unpaired, (source) => marks.get(source) ?? []);
};

/**
 * Any other release that has moved to another namespace or tool is a new install. It counts only if it can no
 * longer be rendered: its check was lost, and its pods were not removed.
 */
const outOfReach: Finder = async (unpaired) => {
  const matches: Match[] = [];
  for (const [source, old] of paired(unpaired, (own) => onItsCluster(ownName(own), own))) {
    const open = await peekAt(source, unpaired.settings);
    if (open?.releases.length === 0 && open.unchecked?.length) matches.push([source, old]);
  }
  return matches;
};

/**
 * What only declares releases is no source. Once it cannot be read it is one, and its releases are gone with no word.
 * So the base is given a source that was checked, and held no pod.
 */
const declarers: Finder = ({ come, base }) => {
  // helmfile wants a file that has become a template renamed.
  const asBefore = (name: string) => name.replace(/\.gotmpl$/, '');
  const clusterOf = ({ root, declared }: Source) => declared && asBefore(path.relative(root, declared.cluster));
  const open = () => Promise.resolve({ releases: [] });
  return come.flatMap((source): Match[] => {
    const name = asBefore(plainName(source));
    const children = base.sources.filter(({ declared }) => declared?.declarers.includes(name));
    const child = children.find((own) => clusterOf(own) === clusterOf(source));
    return child?.declared ? [[source, { ...child, declared: { ...child.declared, open } }]] : [];
  });
};

const FINDERS = [passedOver, renamed, reinstalled, outOfReach, declarers];

export async function counterpartsAt(base: Base, today: Source[], settings: Settings): Promise<Counterparts> {
  const earlier = new Map(base.sources.map((old) => [old.name, old]));
  let gone = differenceBy(base.sources, today, ({ name }) => name);
  for (const find of FINDERS) {
    const matches = await find({ come: today.filter(({ name }) => !earlier.has(name)), gone, base, settings });
    for (const [{ name }, old] of matches) earlier.set(name, { ...old, name });
    const taken = matches.map(([, old]) => old);
    gone = difference(gone, taken);
  }
  return { earlier, gone };
}
