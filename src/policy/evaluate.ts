import type { Profile } from '../profile/types.ts';
import type { Settings } from '../settings/types.ts';
import { wholeObject } from '../source/objects.ts';
import { compareText, groupBy, type Mapping } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import type { Detection, Placed, Rendering } from '../types.ts';
import type { Member, Workload } from '../workload/types.ts';
import type { Engine } from './engine.ts';
import type { Policy } from './load.ts';
import type { PlacementResult } from './types.ts';
import { builtInElement, customElement, type Element } from './violation.ts';
import { type Setting, weigh } from './weigh.ts';

const INPUT_VERSION = 1;

/** What one call is about: an object, or one of the workloads in it. */
interface Subject {
  member: Member;
  workload?: Workload;
}

interface ObjectResult {
  findings: unknown[];
  placement?: PlacementResult;
  summary?: Mapping;
}

export interface Evaluation {
  detections: Detection[];
  placements: Placed[];
}

// Sets come out of WASM in no particular order.
const inStableOrder = (elements: Element[]) =>
  elements.sort((a, b) => compareText(a.rule + a.message, b.rule + b.message));

/** The profile without what only Helm and error messages need. */
const asData = (profile: Profile) => ({ ...profile, apiVersions: undefined, ruleLocations: undefined });

function objectInput({ member, workload }: Subject, object: Mapping): object {
  return {
    version: INPUT_VERSION,
    object,
    namespace: member.rendered.reference.namespace,
    hook: member.hook,
    workload,
  };
}

function summarise(workload: Workload, { placement, summary }: Partial<ObjectResult>): Mapping {
  const { apiVersion, kind, namespace, name, part, controller, hook, replicas, path, pod } = workload;
  return {
    apiVersion,
    kind,
    namespace,
    name,
    part,
    controller,
    hook,
    replicas,
    path,
    labels: pod.labels,
    placement,
    ...summary,
  };
}

/** Finds the object that an element of `release_findings` names. */
function subjectFinder(subjects: Subject[]): (element: Element) => Subject | undefined {
  const byName = groupBy(subjects, ({ member }) => member.rendered.reference.name);
  return ({ rule, object }) => {
    if (!object) return undefined;
    const subject = byName.get(object.name as string)?.find(({ member: { rendered }, workload }) => {
      const known: Mapping = { ...rendered.reference, part: workload?.part };
      return ['kind', 'namespace', 'part'].every((key) => (object[key] ?? known[key]) === known[key]);
    });
    if (subject) return subject;
    throw new InputError(
      `The rule ${rule} names an object that the release does not hold. Give its kind, namespace and name.`,
    );
  };
}

/** Evaluates one render on one profile: each object, then the release. */
export function evaluateRendering(
  rendering: Rendering,
  profile: Profile,
  policy: Policy,
  settings: Settings,
): Evaluation {
  const data = { profile: asData(profile), release: rendering.index };
  const subjects = rendering.members.flatMap((member): Subject[] =>
    member.workloads.length > 0 ? member.workloads.map((workload) => ({ member, workload })) : [{ member }],
  );
  const evaluateObjects = (engine: Engine, objectOf: typeof wholeObject) =>
    engine.evaluate(
      'object',
      data,
      subjects.map((subject) => objectInput(subject, objectOf(subject.member.rendered))),
    ) as ObjectResult[];

  const results = evaluateObjects(policy.builtIn, ({ object }) => object);
  const placed = subjects.flatMap(({ member, workload }, index) => {
    const { placement, summary } = results[index] ?? {};
    return workload && placement ? { member, workload, placement, summary } : [];
  });
  const release = {
    version: INPUT_VERSION,
    workloads: placed.map(({ workload, ...result }) => summarise(workload, result)),
    objects: rendering.members.map(({ rendered }) => rendered.reference),
  };

  const subjectOf = subjectFinder(subjects);
  const detect = (element: Element, setting?: Setting) =>
    weigh(element, { rendering, ...setting }, profile, settings) ?? [];
  const detectionsOf = (engine: Engine, objectResults: ObjectResult[], read: typeof builtInElement) => [
    ...objectResults.flatMap(({ findings }, index) =>
      inStableOrder(findings.map(read)).flatMap((element) => detect(element, subjects[index])),
    ),
    ...inStableOrder(engine.evaluate('release', data, [release]).flat().map(read)).flatMap((element) =>
      detect(element, subjectOf(element)),
    ),
  ];

  return {
    detections: [
      ...detectionsOf(policy.builtIn, results, builtInElement),
      ...policy.custom.flatMap((engine) => detectionsOf(engine, evaluateObjects(engine, wholeObject), customElement)),
    ],
    placements: placed.map(({ member, workload, placement }) => ({
      ...placement,
      profile: profile.name,
      rendering,
      member,
      workload,
    })),
  };
}

/** Evaluates facts about a source as a whole, which our own rules see as `input.source`. */
export function evaluateSource(source: Mapping, profile: Profile, policy: Policy, settings: Settings): Detection[] {
  const elements = policy.builtIn.evaluate('source', { profile: asData(profile) }, [
    { version: INPUT_VERSION, source },
  ]);
  return inStableOrder(elements.flat().map(builtInElement)).flatMap(
    (element) => weigh(element, {}, profile, settings) ?? [],
  );
}
