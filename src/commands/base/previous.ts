// Finds the version that each source is upgraded from: the one that `upgradeFrom` names, or else the base.
import { memoize } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import { chartOf, type Source } from '../../model/release.ts';
import type { Settings, UpgradeFrom } from '../../model/settings.ts';
import type { PreviousVersion } from '../../model/upgrade.ts';
import { writtenMetadata } from '../../probe/upgrade/versions.ts';
import { entriesFor } from '../../sources/kinds/scenarios.ts';
import { digestOf } from '../../support/cache.ts';
import { getOrSet } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { isInside, isRemote } from '../../support/paths.ts';
import { resolveCommit } from '../../support/tools/git.ts';
import { Revisions } from '../../support/tools/revisions.ts';
import { checkoutOf } from '../run/context.ts';
import { type Digested, digestSource, partsOf } from '../run/digest.ts';
import { counterpartsAt, nameOfChart } from './counterparts.ts';
import { arrivalsSince, leaversSince, objectsIn, withOrigins } from './moves.ts';
import { type Base, type MissingBase, openBase, withSomeProfile } from './open.ts';
import { atBase } from './tree.ts';

const COMMIT = /^[\da-f]{40,}$/;

/** A source's counterpart at a base. */
export interface Then {
  base: Base;
  source: Source;
}

function versionOf({ open, digest }: Digested, name: string, settings: Settings, arrivals: string[]): PreviousVersion {
  const shown = COMMIT.test(name) ? name.slice(0, 7) : name;
  const { releases, unchecked = [] } = partsOf(open);
  return {
    name: shown,
    releases,
    fault: unchecked[0]?.message,
    arrivals,
    settings,
    digest: { own: digestOf([shown, digest.own, arrivals]), lasts: digest.lasts },
  };
}

function nameInChart({ open }: Digested): unknown {
  const chart = open instanceof InputError ? undefined : chartOf(open);
  return chart && writtenMetadata(chart).name;
}

/** Whoever makes one removes it afterwards. */
export class PreviousVersions {
  readonly #opened = new Map<string, Promise<Base | MissingBase>>();
  readonly counterparts = memoize((base: Base) => counterpartsAt(base, this.sources, this.settings));
  readonly #installed = memoize((base: Base) => withSomeProfile(base, this.settings));
  readonly #arrivals = memoize((base: Base) => arrivalsSince(base, this.settings));
  readonly #leavers = memoize((base: Base) => leaversSince(base, this.settings));
  #foundAny = false;

  constructor(
    private readonly settings: Settings,
    /** Also those of other shards, and those that are unchanged. */
    private readonly sources: Source[],
    readonly base?: Base | MissingBase,
  ) {}

  async #atCommit(source: Source, commit: Base, name: string, digested?: Digested) {
    const base = await this.#installed(commit);
    const { settings } = base.run;
    const earlier = (await this.counterparts(base)).earlier.get(source.name);
    const objects = source.kind === 'manifest' ? objectsIn(source, this.settings) : [];
    const leavers = objects
      .flatMap(({ mark }) => this.#leavers(base).get(mark) ?? [])
      .filter(({ from }) => from.path !== earlier?.path);
    const first = earlier ?? leavers[0]?.from;
    if (!first) return undefined;
    const arrivals = first.kind === 'chart' ? [] : this.#arrivals(base);
    const version = versionOf(digested ?? (await digestSource(first, settings)), name, settings, arrivals);
    // A new file had no objects, but those that it has taken over are installed.
    const releases = earlier ? version.releases : version.releases.map((own) => ({ ...own, objects: [] }));
    return withOrigins({ ...version, releases }, leavers, settings);
  }

  /** The action fetches a ref that its shallow checkout lacks. */
  async #open(ref: string): Promise<Base | MissingBase> {
    const root = checkoutOf(this.settings);
    const commit =
      root &&
      ((await resolveCommit(root, ref)) ?? (await new Revisions(root, [], this.settings.offline).commitOf(ref)));
    return openBase(commit ?? ref, this.settings);
  }

  async #atRef(source: Source, { name, location }: UpgradeFrom): Promise<PreviousVersion | undefined> {
    const base = await getOrSet(this.#opened, name, () => this.#open(name));
    if ('run' in base) return this.#atCommit(source, base, name);
    const remedy = "Name a git ref that has been fetched, or a chart's folder, archive or address.";
    throw new InputError(`Cannot upgrade from ${name}. ${base.why}. ${remedy}`, location);
  }

  /** The source's scenarios, on another chart. One that is named for the whole run serves the charts of its name. */
  async #ofChart(source: Source, chart: string, name: string, isOwn: boolean, then?: Then) {
    if (source.kind !== 'chart' || source.path === chart) return undefined;
    const charts = this.sources.filter(({ kind, path }) => kind === 'chart' && path !== chart);
    const isMeant = isOwn || (charts.length === 1 && charts[0]?.name === source.name);
    const [own, settings] = then ? [then.source, then.base.run.settings] : [source, this.settings];
    const path = (then && atBase(then.base, chart)) ?? chart;
    // Only an option can name a chart outside the repository.
    const root = isRemote(path) || isInside(own.root, path) ? own.root : '/';
    const scenarios = own.scenarios.map((scenario) => ({ ...scenario, appVersion: undefined }));
    const earlier = await digestSource({ ...own, path, root, scenarios }, settings);
    const ownName = nameOfChart(source, this.settings);
    return isMeant || (nameInChart(earlier) ?? ownName) === ownName
      ? versionOf(earlier, name, settings, [])
      : undefined;
  }

  /**
   * The version that `upgradeFrom` names for the source, or for its counterpart at a base. Throws an InputError if that is
   * neither a ref nor a chart.
   */
  async named(source: Source, then?: Then): Promise<PreviousVersion | undefined> {
    const { settings } = this;
    const places = settings.options.upgradeFrom === undefined ? [source.declared?.cluster ?? [], source.path] : [];
    const entry = places
      .flat()
      .flatMap((place) => entriesFor(place, settings))
      .findLast(({ upgradeFrom }) => upgradeFrom);
    const from = entry?.upgradeFrom ?? settings.upgradeFrom;
    if (!from) return undefined;
    const version = await (from.chart === undefined
      ? this.#atRef(source, from)
      : this.#ofChart(source, from.chart, from.name, entry?.path === source.path, then));
    this.#foundAny ||= version !== undefined;
    return version;
  }

  /** The source as the base has it, which may have been `digested` already. */
  async atBase(source: Source, digested?: Digested): Promise<PreviousVersion | undefined> {
    const { base, settings } = this;
    return base && 'run' in base ? this.#atCommit(source, base, settings.base ?? '', digested) : undefined;
  }

  /** Nothing for a source that is new. */
  readonly of = async (source: Source) => (await this.named(source)) ?? this.atBase(source);

  notes(): Note[] {
    const { name } = this.settings.upgradeFrom ?? {};
    const message = `The upgrade from ${name} was not compared, as it holds none of this run's sources.`;
    return name === undefined || this.#foundAny ? [] : [{ message }];
  }

  async remove(): Promise<void> {
    for (const opening of this.#opened.values()) (await opening.catch(() => undefined))?.remove?.();
  }
}
