import * as z from 'zod';
import { FAIL_ON, LEVELS } from '../model/levels.ts';
import { platformSchema, userSchema } from '../model/platform-schema.ts';
import { spawnedPodSchema, workloadKindSchema } from './workload-schema.ts';

const host = z.string().regex(/^[^\s/@]+$/, 'Name the registry by its host alone, as in docker.io.');

const address = z
  .string()
  .regex(
    /^(https?:\/\/)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(\/[\w./-]*)?$/,
    "Write the mirror as [https://]host[:port][/prefix]. Its login belongs in Docker's config.",
  );

const mirrorsSchema = z.record(host, z.array(address));

const text = z.string().min(1);

/** A list, of which a lone item may stand bare. */
const texts = (description: string) =>
  z
    .union([z.array(text), text])
    .nullable()
    .transform((given) => (given === null ? undefined : [given].flat()))
    .optional()
    .describe(description);

/** A key with nothing under it, as when its entries are commented out, counts as absent. */
const section = <Schema extends z.ZodType>(schema: Schema, description: string) =>
  schema.nullish().describe(description);

const valuesEntry = z.union([text, z.record(z.string(), z.unknown())]);

/** What a source and a scenario both take. */
const installation = z.strictObject({
  profiles: texts("The profiles that it is checked on: presets, files or names. Default: the config's"),
  values: z
    .union([z.array(valuesEntry), valuesEntry])
    .nullable()
    .transform((given) =>
      Array.isArray(given)
        ? given.map((entry, index) => ({ given: entry, keys: [index] }))
        : [given ?? []].flat().map((entry) => ({ given: entry, keys: [] })),
    )
    .optional()
    .describe('Values files, as for helm -f, and mappings of values. The last one wins'),
  set: texts('KEY=VALUE, as for helm --set'),
  setString: texts('KEY=VALUE, as for helm --set-string'),
  namespace: text.optional().describe("The release's namespace"),
  releaseName: text.optional().describe("The release's name"),
  appVersion: text.optional().describe('As for helm package --app-version'),
});

const upgradeFrom = text.optional().describe('The version to upgrade from: a git ref, or a chart by path or address');

const sourceSettings = z.strictObject({
  ...installation.shape,
  scenarios: section(
    z.array(z.strictObject({ name: text.describe('What findings call it'), ...installation.shape })),
    'The ways in which it is installed, in place of its defaults and its ci/ files',
  ),
  skipScenarios: texts('Scenarios that are not checked, such as ci/dummy-values.yaml; * stands for anything'),
  upgradeFrom,
});

export type WrittenInstallation = z.output<typeof installation>;
export type WrittenSourceSettings = z.output<typeof sourceSettings>;

const fullSource = z.strictObject({
  path: text.optional().describe('A chart, Kustomize folder, manifest, or folder to search'),
  chart: text.optional().describe('In place of a path: the name of a chart in a repository'),
  repository: z
    .string()
    .regex(/^(?:oci|https?):\/\//, 'write its URL, which starts with https://, http:// or oci://.')
    .optional()
    .describe("That chart's repository or registry"),
  version: text.optional().describe("That chart's version, or a range. Default: the latest"),
  ...sourceSettings.shape,
});

const source = z
  .union([fullSource, text])
  .transform((given): z.output<typeof fullSource> => (typeof given === 'string' ? { path: given } : given));

const ignore = z
  .strictObject({
    rule: text.optional().describe("A rule's id"),
    workload: text.optional().describe('NAME or KIND/NAME; * stands for anything'),
    image: text.optional().describe('An image as the pod spells it; * stands for anything, and no tag for every tag'),
    profile: text.optional().describe("A profile's name; * stands for anything"),
    source: text.optional().describe('A source as reports spell it; * stands for anything'),
    scenario: text.optional().describe("A scenario's name; * stands for anything"),
    reason: text.describe('Why the finding is accepted'),
    expires: z.iso
      .date('write a date such as 2027-03-31.')
      .optional()
      .describe('The last day, in UTC, on which it holds'),
  })
  .refine((entry) => entry.rule ?? entry.workload ?? entry.image ?? entry.profile ?? entry.source ?? entry.scenario, {
    message: 'this entry would hide everything. Add a rule, workload, image, profile, source or scenario.',
  });

export const configSchema = z.strictObject({
  version: z
    .unknown()
    .refine(
      (version) => version === 1 || version === '1',
      'this release reads version 1. Upgrade arch-lint, or correct the number.',
    )
    .meta({ const: 1, description: 'The version of this format' })
    .optional(),
  profiles: texts('Preset names or profile files. Default: multi-arch'),
  kubeVersion: texts("Overrides the profiles' Kubernetes version. With several, each profile is checked at each"),
  sources: section(
    z.array(source),
    'What to check when no path is given: paths, or mappings. Their settings also hold when you name them',
  ),
  exclude: texts('Paths that a search passes over, written as in .gitignore'),
  rules: section(
    z.record(
      text,
      z.preprocess((level) => (level === false ? 'off' : level), z.enum([...LEVELS, 'off'])),
    ),
    "For a rule's id: error, warning, notice or off. It wins over a profile's rules",
  ),
  ignore: section(z.array(ignore), 'Findings that are accepted. An entry hides those that match all its fields'),
  tests: z
    .enum(['error', 'warning', 'skip'])
    .optional()
    .describe('The worst level of a finding on a helm test hook. Default: warning'),
  explore: z
    .preprocess((level) => (level === false ? 'off' : level), z.enum(['error', 'warning', 'off']))
    .optional()
    .describe('The worst level of what only exploring a chart finds. Default: warning'),
  upgradeFrom,
  failOn: z.enum(FAIL_ON).optional().describe('The mildest level that fails the run. Default: error'),
  policies: texts('Folders or files of Rego, or bundles built from them'),
  archTables: texts('YAML files in which to look for per-architecture tables'),
  imageLock: text.optional().describe('The image lock. Default: arch-lint.lock.yaml beside the config'),
  requireImages: z.boolean().optional().describe('An unverified image is exit 2'),
  images: section(
    z.array(
      z.strictObject({
        pattern: text.describe(
          'An image; * stands for anything, and no tag for every tag. The first that matches wins',
        ),
        platforms: z.array(platformSchema).min(1).describe('Such as linux/arm64 or windows/amd64:10.0.20348'),
        user: userSchema,
      }),
    ),
    'Platforms of images that cannot be looked up',
  ),
  mirrors: section(mirrorsSchema, "For a registry's host, the addresses to try before it"),
  charts: section(
    z.record(
      z
        .string()
        .regex(/^(?:oci|https?):\/\/./, 'write the address of a chart or a repository, with https:// or oci://.'),
      text,
    ),
    "For a chart's or a repository's address, the mirror or the path to use in its place",
  ),
  workloadKinds: section(
    z.array(workloadKindSchema),
    'Further custom resources that hold pods. Your entries for a kind replace the built-in ones',
  ),
  spawnedPods: section(z.array(spawnedPodSchema), 'Further pods that an operator creates'),
});

export type WrittenConfig = z.output<typeof configSchema>;
