import { readFileSync } from 'node:fs';
import { omit, pick } from 'es-toolkit';
import type { Detected, Evidence, Placed, RenderedRelease, Surroundings } from '../../model/analysis.ts';
import { LABEL_MEANT } from '../../model/arch-names.ts';
import { wholeObject } from '../../model/object.ts';
import type {
  Charge,
  ObjectInput,
  PlacementSummary,
  ReleaseInput,
  SourceFacts,
  SourceInput,
  WorkloadSummary,
} from '../../model/policy-input.ts';
import { NOT_FOR_POLICIES, type Profile } from '../../model/profile.ts';
import type { ReleaseData } from '../../model/release-data.ts';
import type { PlacementResult } from '../../model/rule.ts';
import type { Settings } from '../../model/settings.ts';
import type { Knobs, Resource, Workload } from '../../model/workload.ts';
import { slipsOf } from '../../render/objects/slips.ts';
import { compareText, getOrSet, groupBy, type Mapping, memoizeWeakly, once } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { builtPath } from '../../support/paths.ts';
import { budgetInput } from '../facts/budgets.ts';
import { aboutRemoved, historyInput, previousInput, releaseHistoryInput, upgradeIndexOf } from '../upgrade/inputs.ts';
import { ValidityFacts } from '../validity/facts.ts';
import { createdBy } from '../workloads/created.ts';
import { loadCustomEngine } from './custom-engine.ts';
import { type Engine, loadEngine } from './engine.ts';
import { builtInResult, customResult, type ReleaseResult } from './results.ts';

export interface Policy {
  builtIn: Engine;
  custom: Engine[];
}

// It keeps nothing from one call to the next but answers, so the runs of a process share it.
const builtInEngine = once(() => loadEngine(readFileSync(builtPath('policy.wasm'))));

export async function loadPolicies(settings: Settings): Promise<Policy> {
  const custom = settings.policies.map((policy) => loadCustomEngine(policy, settings));
  return { builtIn: builtInEngine(), custom: await Promise.all(custom) };
}

export const INPUT_VERSION = 1;

const RULES_OF_CRDS = ['invalid-field', 'removed-api'];

/** What one call is about: an object, or one of the workloads in it. */
interface Subject {
  resource: Resource;
  workload?: Workload;
}

interface ObjectResult {
  findings: unknown[];
  placement?: PlacementResult;
  summary?: PlacementSummary;
  charges?: Charge[];
}

interface Evaluation {
  results: Detected[];
  placements: Placed[];
  release: ReleaseInput;
  unverified: ValidityFacts['unverified'];
}

// Sets come out of WASM in no particular order.
const inStableOrder = (results: ReleaseResult[]) =>
  results.sort((a, b) => compareText(a.rule + a.message, b.rule + b.message));

/** The profile without what only Helm and error messages need. */
const asData = (profile: Profile) => omit(profile, NOT_FOR_POLICIES);

function objectInput({ resource: { rendered, hook }, workload }: Subject, object: Mapping): ObjectInput {
  return { version: INPUT_VERSION, object, namespace: rendered.reference.namespace, hook, workload };
}

function builtInInput(subject: Subject, validity: ValidityFacts): ObjectInput {
  const { rendered } = subject.resource;
  const facts = validity.of(subject.resource, subject.workload);
  return { ...objectInput(subject, rendered.object), ...facts, slips: slipsOf(rendered) };
}

const customInput = (subject: Subject) => objectInput(subject, wholeObject(subject.resource.rendered));

function summarise(workload: Workload, { placement, summary }: Partial<ObjectResult>): WorkloadSummary {
  const identity = pick(workload, ['apiVersion', 'kind', 'namespace', 'name', 'part']);
  const shape = pick(workload, ['controller', 'hook', 'replicas', 'path']);
  return { ...identity, ...shape, labels: workload.pod.labels, placement, ...summary };
}

/** Finds the object that an element of `release_findings` names. */
function subjectFinder(subjects: Subject[]): (result: ReleaseResult) => Subject | undefined {
  const byName = groupBy(subjects, ({ resource }) => resource.rendered.reference.name);
  return ({ rule, object }) => {
    if (!object) return undefined;
    const subject = byName.get(object.name as string)?.find(({ resource: { rendered }, workload }) => {
      const known: Mapping = { ...rendered.reference, part: workload?.part };
      return ['kind', 'namespace', 'part'].every((key) => (object[key] ?? known[key]) === known[key]);
    });
    if (subject) return subject;
    throw new InputError(
      `The rule ${rule} names an object that the release does not hold. Give its kind, namespace and name.`,
    );
  };
}

/** Changes what is asked of a render. */
export interface EvaluationScope {
  /** These objects in place of its own. */
  resources?: Resource[];
  knobs?: Map<Workload, Knobs>;
}

/** Helm applies a chart's crds/ before the release, and no other rule is about them. */
function aboutCrds(rendering: RenderedRelease, data: object, validity: ValidityFacts, engine: Engine): Detected[] {
  return (rendering.crds ?? []).flatMap((rendered) => {
    const resource: Resource = { rendered, workloads: [] };
    const results = engine.evaluate('object', data, [builtInInput({ resource }, validity)]) as ObjectResult[];
    return inStableOrder(results.flatMap(({ findings }) => findings.map(builtInResult)))
      .filter(({ rule }) => RULES_OF_CRDS.includes(rule))
      .map((result) => ({ ...result, remedies: [], rendering, resource }));
  });
}

function evaluate(
  rendering: RenderedRelease,
  profile: Profile,
  around: Surroundings,
  policy: Policy,
  scope: EvaluationScope,
): Evaluation {
  const { resources = rendering.resources, knobs } = scope;
  const tables: ReleaseData = {
    ...rendering.index,
    ...createdBy(rendering.resources, around.shared),
    ...upgradeIndexOf(rendering),
  };
  const data = { profile: asData(profile), release: tables, arch_names: LABEL_MEANT };
  const subjects = resources.flatMap((resource): Subject[] =>
    resource.workloads.length > 0 ? resource.workloads.map((workload) => ({ resource, workload })) : [{ resource }],
  );
  const told = subjects.map(({ resource, workload }) => ({
    resource,
    workload: workload && { ...workload, knobs: knobs?.get(workload) },
  }));
  const evaluateObjects = (engine: Engine, inputOf: (subject: Subject) => ObjectInput) => {
    const historyOf = engine === policy.builtIn ? historyInput : previousInput;
    const inputs = told.map((own) => ({ ...inputOf(own), ...historyOf(own.resource.rendered, rendering) }));
    return engine.evaluate('object', data, inputs) as ObjectResult[];
  };

  const validity = new ValidityFacts(rendering, profile, around);
  const results = evaluateObjects(policy.builtIn, (subject) => builtInInput(subject, validity));
  const placed = subjects.flatMap(({ resource, workload }, index) => {
    const { placement, summary } = results[index] ?? {};
    return workload && placement ? { resource, workload, placement, summary } : [];
  });
  const workloads = placed.map(({ workload, ...result }) => summarise(workload, result));
  const release: ReleaseInput = {
    version: INPUT_VERSION,
    workloads,
    objects: resources.map(({ rendered }) => rendered.reference),
    charges: results.flatMap(({ charges = [] }) => charges),
    ...budgetInput({ ...rendering, resources }, workloads, around.cluster?.[profile.name]?.neighbours),
  };

  const subjectOf = subjectFinder(subjects);
  const resultsOf = (engine: Engine, objectResults: ObjectResult[], read: typeof builtInResult): Detected[] => [
    ...objectResults.flatMap(({ findings }, index) =>
      inStableOrder(findings.map(read)).map((result) => ({ ...result, rendering, ...subjects[index] })),
    ),
    ...inStableOrder(
      engine
        .evaluate('release', data, [{ ...release, ...releaseHistoryInput(rendering) }])
        .flat()
        .map(read),
    ).map((result) => ({
      ...result,
      rendering,
      ...subjectOf(result),
      ...aboutRemoved(result, rendering),
    })),
  ];

  const where = { profile: profile.name, rendering };
  return {
    results: [
      ...(scope.resources ? [] : aboutCrds(rendering, data, validity, policy.builtIn)),
      ...resultsOf(policy.builtIn, results, builtInResult),
      ...policy.custom.flatMap((engine) => resultsOf(engine, evaluateObjects(engine, customInput), customResult)),
    ],
    placements: placed.map(({ resource, workload, placement }) => ({ ...placement, ...where, resource, workload })),
    release,
    unverified: validity.unverified,
  };
}

// Collecting asks about a render to learn what to probe, and judging then asks the same.
const evaluationsOf = memoizeWeakly<RenderedRelease, Map<Profile, Evaluation>>(() => new Map());

/** Evaluates one render on one profile: each object, then the release. */
export function evaluateRendering(...asked: Parameters<typeof evaluate>): Evaluation {
  const [rendering, profile, , , { resources, knobs }] = asked;
  if (resources || knobs) return evaluate(...asked);
  return getOrSet(evaluationsOf(rendering), profile, () => evaluate(...asked));
}

/** Evaluates facts about a source as a whole, which our own rules see as `input.source`. */
export function evaluateSource(
  source: SourceFacts,
  evidence: Evidence[],
  profile: Profile,
  policy: Policy,
): Detected[] {
  const input: SourceInput = { version: INPUT_VERSION, source };
  const results = policy.builtIn.evaluate('source', { profile: asData(profile) }, [input]);
  return inStableOrder(results.flat().map(builtInResult)).map((own) => ({ ...own, ...evidence[own.evidence ?? -1] }));
}
