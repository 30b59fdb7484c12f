import { analyze } from '../analysis/analyze.ts';
import type { Context } from '../model/analysis.ts';
import type { ImageAnswer } from '../model/image.ts';
import type { OpenSource } from '../model/source.ts';

const SAMPLE = `apiVersion: v1
kind: Service
metadata:
  name: sample
spec:
  selector:
    app: sample
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sample
spec:
  template:
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers:
        - name: sample
          image: "sample:1"
          command: [sample]
          args:
            - "--sample"
            - 'sample' # sample
          env:
            - name: SAMPLE
              value: sample
          ports:
            - containerPort: 80
          resources:
            requests: {cpu: 100m, memory: 1Gi}
`;

const ANY_IMAGE: ImageAnswer = {
  status: 'known',
  platforms: ['amd64', 'arm64'].map((arch) => ({ os: 'linux', arch })),
  registry: '',
  repository: '',
};

let isWarm = false;

/** V8 compiles each function on its first call. Assessing a sample gets that done while Helm is still rendering. */
export async function warmUp(chart: OpenSource, context: Context): Promise<void> {
  if (isWarm) return;
  isWarm = true;
  const { builtIn } = await context.policy();
  const { name, path, root, scenarios } = chart;
  await analyze(
    { kind: 'manifest', name, path, root, scenarios: scenarios.slice(0, 1), text: SAMPLE },
    {
      ...context,
      settings: { ...context.settings, profiles: context.settings.profiles.slice(0, 1) },
      policy: () => Promise.resolve({ builtIn, custom: [] }),
      resolveImage: () => Promise.resolve(ANY_IMAGE),
    },
  );
}
