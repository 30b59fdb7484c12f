import * as z from 'zod';

const pattern = (description: string) =>
  z
    .string()
    .regex(/^[^.[\]\s]+(\[\])?(\.[^.[\]\s]+(\[\])?)*$/, 'Write keys joined by dots, such as spec.pools[].template.spec')
    .describe(description);

const name = () => z.string().min(1);

/** A row of `workloadKinds`: where a kind of object keeps its pods. */
export const workloadKindSchema = z.strictObject({
  group: z
    .string()
    .regex(/^[^/]*$/, 'Write the API group without its version, such as example.com')
    .describe('The API group, without a version.'),
  kind: name().describe('The kind.'),
  podSpec: pattern("The path to the pod's spec. [] stands for every item of a list."),
  each: pattern(
    'There is one workload for each mapping at this path. Set it if a pod runs even without its spec. Default: podSpec.',
  ).optional(),
  part: name().describe('Names this pod, where several rows describe one kind.').optional(),
  controller: z.enum(['replicated', 'daemon', 'job', 'pod']).describe('Default: replicated.').optional(),
  replicas: pattern('The path to the number of pods. Default: one pod.').optional(),
  partial: z.boolean().describe('The operator completes the pod, so containers need no image.').optional(),
  images: z.array(pattern('The path to an image that is named outside the containers.')).optional(),
  fields: z
    .record(name(), pattern('The path to this field of the pod.'))
    .describe('For a kind that holds no whole pod spec: the path to each field of the pod. It gets no others.')
    .optional(),
});

/** A row of `spawnedPods`: a pod or sidecar that an operator creates at run time. */
export const spawnedPodSchema = z
  .strictObject({
    name: name().describe('What findings call it, such as "backup pod".'),
    flag: z
      .string()
      .regex(/^--?[^\s=]+$/, 'Write the flag with its dashes, such as --backup-image')
      .describe("The operator's flag that names the image.")
      .optional(),
    env: name().describe("The operator's environment variable that names the image.").optional(),
    image: name().describe('The image, where the operator has it built in. Needs operator.').optional(),
    operator: name().describe("The operator's workload name, in which * stands for anything.").optional(),
    nodeSelector: z.record(z.string(), z.string()).describe("The pod's own.").optional(),
    tolerations: z.array(z.record(z.string(), z.unknown())).describe("The pod's own.").optional(),
    affinity: z.record(z.string(), z.unknown()).describe("The pod's own.").optional(),
    inherits: z.boolean().describe("It is given the operator's own selector, affinity and tolerations.").optional(),
    sidecarOf: z
      .record(z.string(), z.string())
      .describe('It is a sidecar of the pods that carry one of these labels or annotations.')
      .optional(),
    advice: name().describe('What findings tell the reader to do.').optional(),
  })
  .refine((row) => [row.flag, row.env, row.image].filter(Boolean).length === 1, 'Give one of flag, env and image')
  .refine((row) => !row.image || row.operator, 'With image, name the workload that creates the pod in operator');
