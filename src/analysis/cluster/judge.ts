// Adds up the footprints of one cluster on one profile, and asks the rules about the sums. No I/O.
import { chunk, differenceBy, omit, pick, sumBy, uniq } from 'es-toolkit';
import type { ClusterResult, Member, PoolSum } from '../../model/cluster.ts';
import type { ClusterFacts, Demand, Neighbours } from '../../model/cluster-input.ts';
import { objectName } from '../../model/object.ts';
import type { Charge } from '../../model/policy-input.ts';
import { NOT_FOR_POLICIES, type Profile } from '../../model/profile.ts';
import { compareText, groupBy, type KeyPath, once } from '../../support/data.ts';
import { INPUT_VERSION, type Policy } from '../policy/evaluate.ts';
import { builtInResult } from '../policy/results.ts';
import { objectKey } from './footprint.ts';
import { settle } from './members.ts';
import { neighboursOf } from './neighbours.ts';

const GUESTS_PER_CALL = 50;
/** As in packing.rego, which counts the pods of only the largest sizes. */
const SIZES_TRIED = 8;

/** What one object takes of one resource, of nodes or of a quota. */
export interface Share extends Pick<Demand, 'amount' | 'pods' | 'daemon' | 'pools' | 'zones'> {
  member: Member;
  object: Charge['object'];
  path: KeyPath;
}

/** A result, with who has a part in it. */
export interface Shortage extends ClusterResult {
  resource: string;
  /** Names what is competed for: see `sharesOf`. */
  topic: string;
  shares: Share[];
}

export interface ClusterJudgement {
  shortages: Shortage[];
  sums: PoolSum[];
  neighbours: Map<Member, Neighbours>;
  /** All that is taken of each resource and quota. */
  sharesOf: (topic: string) => Share[];
}

interface Question {
  facts: Omit<ClusterFacts, 'name'>;
  topic: string;
  /** Those of the demands or guests with these indexes. */
  sharesAmong: (indexes: number[]) => Share[];
}

function claimsOf(member: Member) {
  return member.workloads.flatMap((workload) => {
    const { claims, unmetClaims, controller, replicas = 0, placement, unsure } = workload;
    const object = pick(workload, ['kind', 'namespace', 'name', 'part']);
    const held = claims ?? unmetClaims;
    const daemon = controller === 'daemon';
    if (!held || (!daemon && replicas === 0)) return [];
    const isOverfull = !claims || placement?.verdict === 'rejected';
    return Object.entries(held.amounts).map(([resource, amount]) => {
      const alone = isOverfull ? 'overfull' : (member.alone[resource] ?? (held.fragile ? 'fragile' : undefined));
      // A DaemonSet's share is taken whatever its release lacks.
      const stays = daemon && !isOverfull && alone === 'fragile';
      const asked = { amount, pods: replicas, daemon, pools: held.pools, zones: held.zones };
      const demand: Demand = { ...asked, unsure, alone: stays ? undefined : alone };
      const path = held.paths[resource] ?? workload.path;
      return { resource, demand, share: { ...asked, member, object, path } };
    });
  });
}

/** A host port or an anti-affinity term, of which a node has one. */
export const isExclusive = (resource: string) => resource.includes(' ');

/** For a host port on one address, the same port on all addresses. */
function widerThan(resource: string): string | undefined {
  const port = /^host port .+:(\d+\/\w+)$/.exec(resource)?.[1];
  return port && `host port ${port}`;
}

/** Those that take a resource. A pod that has a host port on all addresses has it on each. */
function takersOf<Own extends { share: Share }>(resource: string, byResource: Map<string, Own[]>): Own[] {
  const own = byResource.get(resource) ?? [];
  const wider = byResource.get(widerThan(resource) ?? '');
  return wider ? [...own, ...differenceBy(wider, own, ({ share }) => objectKey(share.object))] : own;
}

/** Whether a shortage of a port on one address only repeats that of the port on all. */
const isRepeat = ({ rule, resource, pools }: Shortage, all: Shortage[]) =>
  all.some(
    (own) =>
      own.rule === rule && own.resource === widerThan(resource) && own.pools.some((name) => pools.includes(name)),
  );

/** As few demands as give the same proofs, so that the rules' input does not grow with the releases. */
function merge(claims: ReturnType<typeof claimsOf>): { demand: Demand; shares: Share[] }[] {
  // DaemonSets stay apart, as each takes its amount on every node.
  const byPlace = groupBy(claims, (own) =>
    own.demand.daemon ? own : JSON.stringify({ ...own.demand, amount: 0, pods: 0 }),
  );
  return [...byPlace.values()].flatMap((alike) => {
    const bySize = [...groupBy(alike, ({ demand }) => demand.amount)].sort(([a], [b]) => b - a).map(([, same]) => same);
    const large = bySize.slice(0, SIZES_TRIED).map((same) => ({
      demand: { ...same[0].demand, pods: sumBy(same, ({ demand }) => demand.pods) },
      shares: same.map(({ share }) => share),
    }));
    const shares = bySize.slice(SIZES_TRIED).flatMap((same) => same.map(({ share }) => share));
    const total = sumBy(shares, ({ amount, pods }) => amount * pods);
    const rest = { demand: { ...alike[0].demand, amount: total, pods: 1, isRest: true }, shares };
    return shares.length > 0 ? [...large, rest] : large;
  });
}

function aboutNodes(members: Member[], isRescaled: (share: Share) => boolean, asked: PoolSum[]): Question[] {
  const byResource = groupBy(members.flatMap(claimsOf), ({ resource }) => resource);
  return uniq([...byResource.keys(), ...asked.map(({ resource }) => resource)]).flatMap((resource) => {
    const claims = takersOf(resource, byResource);
    const isShared = claims.some(({ share }) => share.member !== claims[0]?.share.member || isRescaled(share));
    // What only one release claims was judged with that release.
    if (isExclusive(resource) && !isShared) return [];
    const merged = merge(claims);
    const demands = merged.map(({ demand }) => demand);
    const poolSets = asked.filter((sum) => sum.resource === resource).map(({ pools }) => pools);
    const sharesAmong = (indexes: number[]) => indexes.flatMap((index) => merged[index]?.shares ?? []);
    return { facts: { resource, demands, poolSets }, topic: resource, sharesAmong };
  });
}

const topicOf = ({ object, quota, resource }: Charge) => JSON.stringify([object.namespace, quota, resource]);

const shareOf = (member: Member, { object, path }: Charge, amount: number): Share => {
  return { member, object, path, amount, pods: 1, daemon: false, pools: [] };
};

const chargesOf = (members: Member[]) =>
  members.flatMap((member) => member.charges.map((charge) => ({ member, charge })));

function aboutQuotas(members: Member[]): Question[] {
  const heldBy = (own: ReturnType<typeof chargesOf>) => sumBy(own, ({ charge }) => charge.held);
  return [...groupBy(chargesOf(members), ({ charge }) => topicOf(charge))].flatMap(([topic, all]) => {
    const { object, quota: title, resource, hard } = all[0].charge;
    // A release that is beyond the quota by itself has its finding.
    const releases = [...groupBy(all, ({ member }) => member).values()].filter((own) => heldBy(own) <= hard);
    if (releases.length < 2) return [];
    const charges = releases.flat();
    const sure = heldBy(charges.filter(({ charge }) => !charge.unsure));
    const quota = { namespace: object.namespace, quota: title, resource, hard, held: heldBy(charges), sure };
    const holders = charges.flatMap(({ member, charge }) =>
      charge.held > 0 ? shareOf(member, charge, charge.held) : [],
    );
    const guests = releases.flatMap((release) => {
      const own = heldBy(release);
      return release.flatMap(({ member, charge: { extra, ...charge } }) => {
        if (!extra || extra.for === 'update' || charge.unsure) return [];
        const guest = { ...omit(extra, ['path']), title: objectName(charge.object), own };
        return { guest, share: shareOf(member, charge, extra.amount) };
      });
    });
    return [
      { facts: { quota }, topic, sharesAmong: () => holders },
      ...chunk(guests, GUESTS_PER_CALL).map((some) => ({
        facts: { quota: { ...quota, guests: some.map(({ guest }) => guest) } },
        topic: '',
        sharesAmong: (indexes: number[]) => indexes.flatMap((index) => some[index]?.share ?? []),
      })),
    ];
  });
}

interface Answer {
  findings: unknown[];
  capacity: Omit<PoolSum, 'resource'>[];
}

/** `asked` are sums to give beside its own: the base is asked for today's. */
export async function judgeCluster(
  name: string,
  footprints: Member[],
  profile: Profile,
  policy: () => Promise<Policy>,
  asked: PoolSum[] = [],
): Promise<ClusterJudgement> {
  const { members, rescaled } = settle(footprints);
  const isRescaled = ({ member }: Share) => member.workloads.some((workload) => rescaled.has(workload));
  const questions = [...aboutNodes(members, isRescaled, asked), ...aboutQuotas(members)];
  const inputs = questions.map(({ facts }) => ({ version: INPUT_VERSION, cluster: { name, ...facts } }));
  // A run from the cache that has nothing to add up is spared loading the policy.
  const engine = inputs.length > 0 ? (await policy()).builtIn : undefined;
  const answers = (engine?.evaluate('cluster', { profile: omit(profile, NOT_FOR_POLICIES) }, inputs) ?? []) as Answer[];
  const answered = questions.map((question, index) => ({
    ...question,
    resource: question.facts.resource ?? question.facts.quota?.resource ?? '',
    ...answers[index],
  }));
  const shortages = answered.flatMap(({ findings = [], topic, resource, sharesAmong }) =>
    (findings.map(builtInResult) as ClusterResult[]).map((result) => ({
      ...result,
      resource,
      topic,
      shares: sharesAmong(result.among),
    })),
  );
  const byTopic = once(() => {
    const ofQuotas = chargesOf(members).map(({ member, charge }) => ({
      resource: topicOf(charge),
      share: shareOf(member, charge, charge.held),
    }));
    return groupBy([...members.flatMap(claimsOf), ...ofQuotas], ({ resource }) => resource);
  });
  return {
    shortages: shortages
      .filter((own) => !isRepeat(own, shortages))
      .sort((a, b) => compareText(a.rule + a.message, b.rule + b.message)),
    sums: answered.flatMap(({ capacity = [], resource }) => capacity.map((sum) => ({ ...sum, resource }))),
    neighbours: neighboursOf(members, rescaled),
    sharesOf: (topic) => takersOf(topic, byTopic()).map(({ share }) => share),
  };
}
