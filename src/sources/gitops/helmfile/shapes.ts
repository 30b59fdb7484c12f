// The fields of a helmfile.
import type { Shape } from '../../declared/shape.ts';
import { OTHER_TOP_KEYS } from '../../search/helmfiles.ts';

const assignments: Shape = [
  { fields: { name: 'scalar', value: 'scalar', values: ['any'], file: 'string' }, required: ['name'] },
];

/** Those that we apply. */
const APPLIED: Record<string, Shape> = {
  name: 'scalar',
  namespace: 'scalar',
  chart: 'string',
  version: 'scalar',
  installed: 'boolean',
  values: ['any'],
  valuesPathPrefix: 'string',
  secrets: ['any'],
  set: assignments,
  setString: assignments,
  kubeContext: 'string',
  kubeVersion: 'scalar',
  apiVersions: ['string'],
  skipSchemaValidation: 'boolean',
  missingFileHandler: 'string',
};

/** Those that change no render. */
const HARMLESS =
  'adopt atomic cascade cleanupOnFail createNamespace deleteTimeout deleteWait description devel ' +
  'disableAutoDetectedKubeVersionForDiff disableOpenAPIValidation disableValidation disableValidationOnInstall enableDNS ' +
  'force forceConflicts helmStuckGrace historyMax hooks insecureSkipTLSVerify keyring kubedogBurst kubedogQPS labels ' +
  'missingFileHandlerConfig needs plainHttp recreatePods reuseValues rollbackOnFailure serverSide skipDeps skipKinds ' +
  'skipRefresh suppressDiff suppressOutputLineRegex syncReleaseLabels takeOwnership timeout trackFailOnError ' +
  'trackFailedLogs trackKinds trackLogs trackMode trackResources trackTimeout unitTests updateStrategy verify ' +
  'verifyTemplate wait waitForJobs waitRetries waitTemplate postRendererArgs';

export const isHarmless = (key: string) => HARMLESS.split(' ').includes(key);

/** Any other field changes what is rendered, in a way that only helmfile can work out. */
export const isUnderstood = (key: string) => Object.hasOwn(APPLIED, key) || isHarmless(key);

export const HELMFILE: Shape = {
  fields: {
    releases: [{ fields: APPLIED, others: `${HARMLESS} env` }],
    helmfiles: ['any'],
    repositories: ['mapping'],
    helmDefaults: 'mapping',
    defaultInherit: 'any',
    bases: ['string'],
  },
  others: `${OTHER_TOP_KEYS} apiVersions chart kubeContext kubeVersion namespace`,
};
