import type { RenderedObject, Scenario } from '../source/types.ts';
import { type KeyPath, type Mapping, valueAt } from '../support/data.ts';
import type { Member, Release, Workload, WorkloadSettings } from './types.ts';

const TEMPLATE = ['spec', 'template'];
const KINDS: Record<string, [Workload['controller'], KeyPath]> = {
  Pod: ['pod', []],
  Deployment: ['replicated', TEMPLATE],
  StatefulSet: ['replicated', TEMPLATE],
  DaemonSet: ['daemon', TEMPLATE],
  Job: ['job', TEMPLATE],
  CronJob: ['job', ['spec', 'jobTemplate', ...TEMPLATE]],
};

function memberOf(rendered: RenderedObject): Member {
  const at = <Value>(...path: KeyPath) => valueAt(rendered.object, path) as Value | undefined;
  const events = at<string>('metadata', 'annotations', 'helm.sh/hook')?.split(',');
  const hook = events && { events, weight: 0 };
  const [controller, template] = KINDS[rendered.reference.kind] ?? [];
  if (!controller || !template) return { rendered, hook, workloads: [] };
  const path = [...template, 'spec'];
  const images = ['initContainers', 'containers'].flatMap((list) =>
    (at<{ name: string; image: string }[]>(...path, list) ?? []).map(({ name, image }, index) => ({
      reference: image,
      container: name,
      path: [...path, list, index, 'image'],
    })),
  );
  const pod = {
    labels: at<Record<string, string>>(...template, 'metadata', 'labels') ?? {},
    annotations: {},
    spec: at<Mapping>(...path) ?? {},
  };
  const replicas = controller === 'daemon' ? undefined : (at<number>('spec', 'replicas') ?? 1);
  return {
    rendered,
    hook,
    workloads: [
      {
        ...rendered.reference,
        controller,
        pod,
        path,
        fieldPaths: {},
        partial: false,
        replicas,
        hook,
        images,
        spawned: [],
      },
    ],
  };
}

export function normaliseRelease(objects: RenderedObject[], scenario: Scenario, settings: WorkloadSettings): Release {
  void settings;
  return { members: objects.map(memberOf), index: { namespace: scenario.namespace, ci: scenario.ci } };
}
