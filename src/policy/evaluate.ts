import type { Placement } from '../api.ts';
import type { Profile } from '../profile/types.ts';
import type { Settings } from '../settings/types.ts';
import { compareText, type Mapping } from '../support/data.ts';
import type { Detection, Rendering } from '../types.ts';
import type { Member, Workload } from '../workload/types.ts';
import { milder } from './levels.ts';
import type { Policy } from './load.ts';
import type { PlacementResult, Violation } from './types.ts';

type Element = Violation & { object?: Mapping };
type Context = Pick<Detection, 'rendering' | 'member' | 'workload'>;

export interface Evaluation {
  detections: Detection[];
  placements: Omit<Placement, 'source'>[];
}

function detect(
  elements: Element[],
  context: Context,
  profile: Profile,
  policy: Policy,
  settings: Settings,
): Detection[] {
  return elements
    .flatMap((element) => {
      const rule = policy.rules.find(({ id }) => id === element.rule);
      const level = settings.levels[element.rule] ?? profile.rules[element.rule] ?? rule?.level ?? 'error';
      if (level === 'off') return [];
      const isTest = context.member?.hook?.events.every((event) => event.startsWith('test'));
      const { path = [], details = [], remedies = [] } = element as Partial<Element>;
      const capped = milder(milder(level, element.level), isTest ? 'warning' : undefined);
      const note = isTest ? ['Only `helm test` breaks.'] : [];
      return {
        ...element,
        ...context,
        path,
        details: [...details, ...note],
        remedies,
        level: capped,
        profile: profile.name,
      };
    })
    .sort((a, b) => compareText(a.rule + a.message, b.rule + b.message));
}

/** Evaluates one render on one profile: each object, then the release. */
export function evaluateRendering(
  rendering: Rendering,
  profile: Profile,
  policy: Policy,
  settings: Settings,
): Evaluation {
  const engine = policy.builtIn;
  engine.setData({ profile, release: rendering.index });
  const evaluation: Evaluation = { detections: [], placements: [] };
  const workloads: Mapping[] = [];
  for (const member of rendering.members) {
    const { object, reference } = member.rendered;
    const parts: (Workload | undefined)[] = member.workloads.length > 0 ? member.workloads : [undefined];
    for (const workload of parts) {
      const input = { version: 1, object, namespace: reference.namespace, hook: member.hook, workload };
      const result = engine.evaluate('object', input) as {
        findings: Element[];
        placement?: PlacementResult;
        summary?: Mapping;
      };
      evaluation.detections.push(
        ...detect(result.findings, { rendering, member, workload }, profile, policy, settings),
      );
      if (!workload || !result.placement) continue;
      const { part, controller, hook, replicas, path, pod } = workload;
      evaluation.placements.push({
        profile: profile.name,
        scenario: rendering.scenario.name,
        object: reference,
        part,
        ...result.placement,
      });
      workloads.push({
        ...reference,
        part,
        controller,
        hook,
        replicas,
        path,
        labels: pod.labels,
        placement: result.placement,
        ...result.summary,
      });
    }
  }
  const objects = rendering.members.map(({ rendered }) => rendered.reference);
  for (const element of engine.evaluate('release', { version: 1, workloads, objects }) as Element[]) {
    const named = ({ rendered: { reference } }: Member) =>
      (['kind', 'name', 'namespace'] as const).every((key) => reference[key] === element.object?.[key]);
    const member = rendering.members.find(named);
    evaluation.detections.push(
      ...detect([element], { rendering, member, workload: member?.workloads[0] }, profile, policy, settings),
    );
  }
  return evaluation;
}

/** Evaluates facts about a source as a whole; policies see them as `input.source`. */
export function evaluateSource(facts: Mapping, profile: Profile, policy: Policy, settings: Settings): Detection[] {
  policy.builtIn.setData({ profile });
  return detect(
    policy.builtIn.evaluate('source', { version: 1, source: facts }) as Element[],
    {},
    profile,
    policy,
    settings,
  );
}
