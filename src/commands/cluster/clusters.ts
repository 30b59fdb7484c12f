// Judges each GitOps cluster as a whole. What that finds is told to a release, which is then checked again, so that it
// takes the ordinary way to a level, a line, the gate and the base.
import { isDeepStrictEqual } from 'node:util';
import { mapValues } from 'es-toolkit';
import { blame } from '../../analysis/cluster/blame.ts';
import { type ClusterJudgement, judgeCluster } from '../../analysis/cluster/judge.ts';
import type { Capacity, Note } from '../../model/api.ts';
import type { ClusterNews } from '../../model/cluster-input.ts';
import { hasCapacity, type Profile } from '../../model/profile.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import { distinct, getOrSet, groupBy } from '../../support/data.ts';
import { listSome } from '../../support/words.ts';
import type { Base, MissingBase } from '../base/open.ts';
import { withBase } from '../base/pair.ts';
import type { RunContext } from '../run/context.ts';
import { measure, type Measured } from '../run/measure.ts';
import { checkSources, type Pair } from '../run/sources.ts';
import type { Selection } from '../select/select.ts';
import { byCluster, membersOn } from './footprints.ts';
import { capacityOf, omissions, whyNoTable } from './sums.ts';

/** A source that has to be checked again, with what it is told today and at the base. */
interface Told {
  source: Source;
  now: ClusterNews;
  then: ClusterNews;
}

interface Clusters {
  told: Told[];
  capacity: Capacity[];
  notes: Note[];
}

/** One side's releases, of which some have been measured already. */
async function measured(sources: Source[], known: (name: string) => Measured | undefined, run: RunContext) {
  const missing = sources.filter(({ name }) => !known(name));
  const fresh = new Map((await measure(missing, run)).map((release) => [release.name, release]));
  return sources.flatMap(({ name }) => known(name) ?? fresh.get(name) ?? []);
}

class Stage {
  readonly capacity: Capacity[] = [];
  readonly notes: Note[] = [];
  readonly #news = { now: new Map<string, ClusterNews>(), then: new Map<string, ClusterNews>() };
  readonly #pairs: Map<string, Pair>;
  readonly #earlier: Map<string, Source[]>;

  constructor(
    pairs: Pair[],
    readonly selected: Selection,
    readonly run: RunContext,
    readonly base?: Base,
  ) {
    this.#pairs = new Map(pairs.map((pair) => [pair.source.name, pair]));
    this.#earlier = byCluster(base?.sources.values() ?? []);
  }

  /** With the base, only news that differs from its own is worth checking an unchanged source for. */
  get told(): Told[] {
    return this.selected.all.flatMap((source) => {
      const [now = {}, then = {}] = [this.#news.now.get(source.name), this.#news.then.get(source.name)];
      const isNews = !isDeepStrictEqual(now, then) || (this.#pairs.has(source.name) && Object.keys(now).length > 0);
      return isNews ? { source, now, then } : [];
    });
  }

  #newsFor(side: 'now' | 'then', source: string, { name }: Profile): ClusterNews[string] {
    const news = getOrSet(this.#news[side], source, () => ({}));
    return (news[name] ??= { results: [] });
  }

  #tellNeighbours(side: 'now' | 'then', { neighbours }: ClusterJudgement, profile: Profile): void {
    for (const [{ source }, more] of neighbours) {
      const news = this.#newsFor(side, source, profile);
      news.neighbours = {
        workloads: distinct([...(news.neighbours?.workloads ?? []), ...more.workloads]),
        disruptionBudgets: distinct([...(news.neighbours?.disruptionBudgets ?? []), ...more.disruptionBudgets]),
      };
    }
  }

  /** Whether the change may have given the cluster a finding. One that leaves every footprint as it was has not. */
  #isTouched(name: string, sources: Source[]): boolean {
    if (this.run.settings.changed === undefined || this.selected.shrunken.includes(name)) return true;
    const before = new Set(this.#earlier.get(name)?.map((source) => source.name));
    return sources.some((source) => {
      const pair = this.#pairs.get(source.name);
      return pair && !(before.has(source.name) && isDeepStrictEqual(pair.now.footprints, pair.then?.footprints));
    });
  }

  async #atBase(name: string, today: Measured[]): Promise<Measured[] | undefined> {
    const { base, run } = this;
    const sources = this.#earlier.get(name);
    if (!base || !sources) return undefined;
    const unchanged = new Map(run.settings.changed === run.settings.base ? today.map((own) => [own.name, own]) : []);
    const known = (source: string) => (this.#pairs.has(source) ? this.#pairs.get(source)?.then : unchanged.get(source));
    return measured(sources, known, { ...base.run, policy: run.policy });
  }

  async judge(name: string, sources: Source[]): Promise<void> {
    const { run, base, selected } = this;
    const byProfile = groupBy(
      sources.flatMap((source) => profilesOfSource(source, run.settings).map((profile) => ({ profile, source }))),
      ({ profile }) => profile,
    );
    const isComplete = sources.every((source) => this.#pairs.has(source.name));
    const isTouched = isComplete || this.#isTouched(name, sources);
    if (!isTouched && ![...byProfile.keys()].some(hasCapacity)) return;
    const today = await measured(sources, (source) => this.#pairs.get(source)?.now, run);
    const earlier = await this.#atBase(name, today);
    const isPartial =
      selected.failures.length > 0 ||
      sources.some(({ declared }) => declared?.memberOf.some((own) => own.name === name && own.isPartial));

    for (const [profile, own] of byProfile) {
      const now = await judgeCluster(name, membersOn(profile, today), profile, run.policy);
      const old = base?.run.settings.profiles.find((one) => one.name === profile.name);
      const then = earlier && old && (await judgeCluster(name, membersOn(old, earlier), old, run.policy, now.sums));

      const rows = capacityOf(name, profile, now.sums, old && then && { profile: old, judgement: then });
      const names = new Set(own.map(({ source }) => source.name));
      const onProfile = today.filter((one) => names.has(one.name));
      const left = rows.length > 0 ? omissions(onProfile, profile, isPartial) : [];
      this.capacity.push(...rows.map((row) => (left.length > 0 ? { ...row, lowerBound: true as const } : row)));
      if (left.length > 0) this.notes.push({ message: `The sums of ${name} are a lower bound: ${left.join('; ')}.` });
      if (!isTouched) continue;

      this.#tellNeighbours('now', now, profile);
      if (then) this.#tellNeighbours('then', then, profile);
      for (const { source, result, isOld } of now.shortages.flatMap((one) => blame(one, profile, then))) {
        this.#newsFor('now', source, profile).results.push(result);
        if (isOld) this.#newsFor('then', source, profile).results.push(result);
      }
    }
  }
}

/** Another release's pods or autoscaler may unblock a budget, so a shard measures the cluster before it warns of one. */
async function toldInShard(stage: Stage, pairs: Pair[]): Promise<Told[]> {
  const blocked = pairs.filter(({ now }) => now.findings.some(({ rule }) => rule === 'drain-blocked'));
  const names = new Set(blocked.map(({ source }) => source.name));
  for (const [name, sources] of byCluster(stage.selected.all))
    if (sources.some((own) => names.has(own.name))) await stage.judge(name, sources);
  const withoutSums = (news: ClusterNews) => mapValues(news, ({ neighbours }) => ({ results: [], neighbours }));
  return stage.told
    .filter(({ source }) => names.has(source.name))
    .map(({ source, now, then }) => ({ source, now: withoutSums(now), then: withoutSums(then) }));
}

export async function judgeClusters(
  pairs: Pair[],
  selected: Selection,
  run: RunContext,
  base?: Base | MissingBase,
): Promise<Clusters> {
  const clusters = byCluster(selected.all);
  const stage = new Stage(pairs, selected, run, base && 'run' in base ? base : undefined);
  if ((run.settings.shard?.count ?? 1) > 1) {
    const names = listSome([...clusters.keys()]);
    const message = `The sums of ${names} were not checked: a shard has only some of the releases. Run once without --shard.`;
    return { told: await toldInShard(stage, pairs), capacity: [], notes: clusters.size > 0 ? [{ message }] : [] };
  }
  for (const [name, sources] of clusters) await stage.judge(name, sources);
  const profiles = [...clusters.values()].flat().flatMap((source) => profilesOfSource(source, run.settings));
  return { told: stage.told, capacity: stage.capacity, notes: [...distinct(stage.notes), ...whyNoTable(profiles)] };
}

/** Checks again the sources that have news, which --changed may have left out, and gives all in their order. */
export async function withNews(pairs: Pair[], told: Told[], { all, versions }: Selection, run: RunContext) {
  if (told.length === 0) return pairs;
  const sources = told.map(({ source, now }) => ({ ...source, news: now }));
  const atBase = new Map(told.map(({ source, then }) => [source.name, then]));
  const quiet = { ...run, settings: { ...run.settings, onProgress: undefined } };
  const again = await checkSources(sources, quiet, withBase(versions, atBase));
  const latest = new Map([...pairs, ...again].map((pair) => [pair.source.name, pair]));
  return all.flatMap(({ name }) => latest.get(name) ?? []);
}
