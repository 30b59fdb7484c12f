// Puts a result about the whole cluster on one object: of the release that grew most, or else of the largest.
import { maxBy, omit, sumBy, uniq } from 'es-toolkit';
import type { Blamed } from '../../model/cluster-input.ts';
import { compareLevels } from '../../model/levels.ts';
import { objectName } from '../../model/object.ts';
import type { Profile } from '../../model/profile.ts';
import { amountText } from '../../model/quantity.ts';
import { compareText, groupBy } from '../../support/data.ts';
import { countOf } from '../../support/words.ts';
import { objectKey } from './footprint.ts';
import { type ClusterJudgement, isExclusive, type Share, type Shortage } from './judge.ts';

const MOST_LISTED = 5;

interface Blame {
  source: string;
  result: Blamed;
  /** The base was at least as short. */
  isOld: boolean;
}

function wasAsShort({ rule, key, level = 'error', excess }: Shortage, before: ClusterJudgement): boolean {
  return before.shortages.some((old) => {
    if (old.key !== key || compareLevels(old.level ?? 'error', level) > 0) return false;
    // What did not fit at all had no headroom either.
    if (old.rule !== rule) return rule === 'no-headroom';
    return excess.amount <= old.excess.amount && (excess.amount > 0 || excess.pods <= old.excess.pods);
  });
}

/** The shares by a key, with what they take and how much more that is than at the base. The largest come first. */
function ranking(
  now: Share[],
  then: Share[] | undefined,
  keyOf: (share: Share) => string,
  sizeOf: (own: Share) => number,
) {
  const earlier = groupBy(then ?? [], keyOf);
  const ranked = [...groupBy(now, keyOf)].map(([key, shares]) => {
    const size = sumBy(shares, sizeOf);
    return { key, shares, size, growth: then ? size - sumBy(earlier.get(key) ?? [], sizeOf) : 0 };
  });
  ranked.sort((a, b) => b.size - a.size || compareText(b.key, a.key));
  const grown = ranked.filter(({ growth }) => growth > 0);
  return { ranked, chosen: maxBy(grown, ({ growth }) => growth) ?? ranked[0] };
}

const idOf = ({ member, object }: Share) => member.source + objectKey(object);

function listed(title: string, items: string[]): string[] {
  const rest = items.length > MOST_LISTED ? `; and ${items.length - MOST_LISTED} more` : '';
  return items.length > 0 ? [`${title}: ${items.slice(0, MOST_LISTED).join('; ')}${rest}.`] : [];
}

export function blame(shortage: Shortage, profile: Profile, before?: ClusterJudgement): Blame[] {
  const { shares, pools, resource, topic } = shortage;
  const nodesIn = (names: string[]) =>
    sumBy(profile.pools, ({ name, nodes }) => (names.includes(name) && pools.includes(name) ? (nodes?.max ?? 1) : 0));
  const sizeOf = (share: Share) => share.amount * (share.daemon ? nodesIn(share.pools) : share.pods);
  const text = (amount: number) =>
    isExclusive(resource) ? countOf(amount, 'pod') : amountText(amount / 1000, resource);
  const isGone = (name: string) => !profile.pools.some((pool) => pool.name === name);
  const isZonal = shares.every(({ daemon, zones }) => daemon || zones);
  const isRival = (share: Share) =>
    share.daemon || (share.pools.every((name) => pools.includes(name) || isGone(name)) && (!isZonal || !!share.zones));
  const earlier = before?.sharesOf(topic).filter(isRival);

  const releases = ranking(shares, earlier, ({ member }) => member.source, sizeOf);
  const isOld = before !== undefined && wasAsShort(shortage, before);
  // An old shortage lies on an object that the base has, or a release that is only renamed would make it new.
  const existed = new Set(isOld ? earlier?.map(idOf) : []);
  const kept = shares.filter((one) => existed.has(idOf(one)));
  const { chosen } = kept.length > 0 ? ranking(kept, earlier, ({ member }) => member.source, sizeOf) : releases;
  if (!chosen) return [];
  const { key: source, growth } = chosen;
  const own = earlier?.filter(({ member }) => member.source === source);
  const share = ranking(chosen.shares, own, ({ object }) => objectKey(object), sizeOf).chosen?.shares[0];
  if (!share) return [];
  const old = own?.find(({ object }) => objectKey(object) === objectKey(share.object));
  const hasMoreReplicas = old && !share.daemon && old.amount === share.amount && old.pods < share.pods;

  const daemons = shares.filter(({ daemon }) => daemon).sort((a, b) => b.amount - a.amount);
  const daemonText = ({ object, amount }: Share) =>
    `${objectName(object)}${isExclusive(resource) ? '' : ` ${text(amount)}`}`;
  const details = [
    ...shortage.details,
    ...listed('On each node', uniq(daemons.map(daemonText))),
    ...listed(
      'By release',
      releases.ranked.length > 1 ? releases.ranked.map((one) => `${one.key} ${text(one.size)}`) : [],
    ),
    ...(growth > 0 && topic ? [`${source} takes ${text(growth)} more than at the base.`] : []),
  ];
  const path =
    hasMoreReplicas && /^(?:Deployment|StatefulSet)$/.test(share.object.kind) ? ['spec', 'replicas'] : share.path;
  const result = omit(shortage, ['among', 'pools', 'excess', 'resource', 'topic', 'shares']);
  // What the base did not lack is an error even where unread values may mend it, as any verdict that has worsened is.
  const isWorse = before && topic && !before.shortages.some(({ key }) => key === shortage.key);
  const level = isWorse ? undefined : shortage.level;
  return [{ source, result: { ...result, level, details, path, object: share.object }, isOld }];
}
