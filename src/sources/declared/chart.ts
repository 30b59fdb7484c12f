import path from 'node:path';
import type { ChartTree, GivenValues } from '../../model/chart.ts';
import { helmEventsOf, type RenderedObject } from '../../model/object.ts';
import type { ChartRelease, Controller } from '../../model/release.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import type { RemoteChart } from '../../render/helm/download.ts';
import { isPackaged, loadChart, loadRemoteChart } from '../../render/helm/load.ts';
import { originOf } from '../../render/helm/stand-ins.ts';
import { chartRelease } from '../../render/helm/values.ts';
import { InputError, OfflineError, UncheckedError } from '../../support/errors.ts';
import { leavesOf } from '../../support/keys.ts';
import { hostOf } from '../../support/network/guard.ts';
import { isVersionRange } from '../../support/tools/revisions.ts';
import { firstLine } from '../../support/words.ts';
import type { GitTree } from './checkout.ts';
import type { Field } from './field.ts';
import type { Scope } from './kind.ts';

const IN_CLUSTER = /\.svc(?:\.cluster\.local)?$/;
const STAND_IN = 'Name a copy of it under `charts` in the config.';
const REFUSED = /\b40[13]\b|unauthorized|denied|credential/i;

interface Fetching {
  /** The field that names the chart. */
  field: Field;
  /** The cluster logs in to fetch it. */
  hasLogin?: boolean;
}

/** A chart from a repository or a registry. */
export async function remoteChart(
  chart: RemoteChart,
  { field, hasLogin }: Fetching,
  { files, settings, deploys }: Pick<Scope, 'files' | 'settings' | 'deploys'>,
): Promise<ChartTree> {
  const label = [chart.name, chart.version].filter(Boolean).join(' ');
  if (Object.values(chart).some(holdsUnknown))
    throw field.unchecked("its chart's address holds a value that only the cluster knows");
  try {
    const origin = originOf(chart, settings.standIns, files);
    if ('local' in origin) deploys(origin.local);
    else if (origin.repository.includes('://') && IN_CLUSTER.test(hostOf(origin.repository).hostname))
      throw field.unchecked(`its chart ${label} is served from inside the cluster`, STAND_IN);
    return await loadRemoteChart(chart, files, settings);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error instanceof UncheckedError) throw field.unchecked(error.message, error.advice);
    if (error instanceof OfflineError)
      throw field.unchecked(`its chart ${label} is not in the cache`, 'Run once without --offline.');
    if (hasLogin && REFUSED.test(firstLine(error.message)))
      throw field.unchecked(
        `its chart ${label} needs the login that the cluster holds`,
        'Log in with `helm registry login` or `helm repo add --username`.',
      );
    throw field.fault(
      `Cannot pull the chart ${label}: ${error.message}\nThe config's \`charts\` can name a mirror or a copy to use instead.`,
    );
  }
}

/** The chart at an oci:// address, by a digest, a version, a range or any other tag. */
export function chartAtUrl(url: string, wanted: string, fetching: Fetching, scope: Scope) {
  const address = url.replace(/\/$/, '');
  const [repository, name] = [path.posix.dirname(address), path.posix.basename(address)];
  const version = wanted.replace('_', '+');
  if (/^v?\d+\.\d+\.\d+/.test(version) || isVersionRange(version))
    return remoteChart({ repository, name, version: version.replace(/^\*$/, '') }, fetching, scope);
  const pinned = name + (wanted.includes(':') ? '@' : ':') + wanted;
  return remoteChart({ repository, name: pinned, version: '' }, fetching, scope);
}

/** A chart's folder or archive in the checkout, or in the copy of a `revision`. */
export async function localChart(
  where: string,
  field: Field,
  scope: Pick<Scope, 'files' | 'settings' | 'deploys'> & Pick<GitTree, 'revision'>,
): Promise<ChartTree> {
  const { files, settings } = scope;
  if (!files.isFile(isPackaged(where) ? where : path.join(where, 'Chart.yaml')))
    throw field.fault(`${files.name(where)} holds no chart. Correct the path.`);
  scope.deploys(where);
  return loadChart(where, files, settings, { isCopy: !!scope.revision }).catch((error: unknown) => {
    const needsNetwork = settings.offline && error instanceof InputError && error.message.includes('--offline');
    throw needsNetwork
      ? field.unchecked('a dependency of its chart is not in the cache', 'Run once without --offline.')
      : error;
  });
}

export function isHelmTest(rendered: RenderedObject): boolean {
  const events = helmEventsOf(rendered);
  return events.length > 0 && events.every((event) => event.startsWith('test'));
}

/** Whether Helm's complaint names an unknown value, or a key that holds one. */
function blamesUnknown(message: string, given: GivenValues[]): boolean {
  const leaves = given
    .flatMap(({ text, layers }) => (holdsUnknown(text()) ? layers() : []))
    .flatMap(({ values }) => leavesOf(values));
  const keys = leaves
    .filter(({ value }) => holdsUnknown(value))
    .map((leaf) => leaf.path.findLast((key) => typeof key === 'string'));
  const words = new Set(message.match(/[\w-]+/g));
  return (
    keys.length > 0 &&
    (holdsUnknown(message) || /wrong type|cannot convert/.test(message) || keys.some((key) => words.has(String(key))))
  );
}

interface DeclaredChart
  extends
    Pick<ChartRelease, 'chart' | 'name' | 'namespace' | 'given'>,
    Partial<
      Pick<ChartRelease, 'scenario' | 'set' | 'setString' | 'target' | 'skipsSchemas' | 'skipsCrds' | 'version'>
    > {
  /** The declaration. */
  field: Field;
  controller: Omit<Controller, 'explain' | 'location'>;
}

/** Kustomize and helmfile spell these alike. */
export function helmOptionsAt(field: Field): Pick<ChartRelease, 'target' | 'skipsSchemas'> {
  return {
    target: { kubeVersion: field.text('kubeVersion'), apiVersions: field.texts('apiVersions') },
    skipsSchemas: field.isOn('skipSchemaValidation'),
  };
}

/** A chart as a controller installs it. */
export function declaredChart({ field, controller: own, ...release }: DeclaredChart): ChartRelease {
  const { unknownValues = [] } = own;
  const explain = (error: InputError) => {
    const [complaint = ''] = error.message.replace(/^.*? does not render: /, '').split(/\n(?=If a value is missing)/);
    if (unknownValues.length === 0 && !blamesUnknown(complaint, release.given)) {
      const remedy = 'If a value is missing or wrong, correct it in the values of this release.';
      const message = error.message
        .replace(/^Scenario .*? does not/, 'The chart does not')
        .replace(/(?<=\n)If a value is missing.*/, remedy);
      return new InputError(message, error.location ?? field.location());
    }
    const lacking =
      unknownValues.length > 0 ? `the values in ${unknownValues.join(' and ')}` : 'a value that only the cluster knows';
    return field.unchecked(`its chart does not render without ${lacking} (${complaint})`);
  };
  const location = () => field.location();
  const controller: Controller = { ...own, unknownValues, explain, location };
  return chartRelease({ scenario: 'default', set: [], setString: [], ...release, controller });
}
