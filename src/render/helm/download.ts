import { readdirSync } from 'node:fs';
import path from 'node:path';
import { uniq } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Settings } from '../../model/settings.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { getOrSet } from '../../support/data.ts';
import { readBytes } from '../../support/disk.ts';
import { asInputError, InputError, OfflineError, orNothing, withPlaceInMessage } from '../../support/errors.ts';
import { perRun } from '../../support/limits.ts';
import { hostOf, refuseLinkLocal, withoutCredentials } from '../../support/network/guard.ts';
import { isLoopback } from '../../support/network/http.ts';
import { withScratch } from '../../support/scratch.ts';
import { HELM } from '../../support/tools/catalog.ts';
import { runTool } from '../../support/tools/run.ts';
import { readerOf, SizeBudget } from './contents.ts';
import { helmMessage } from './errors.ts';
import { readMetadata } from './metadata.ts';
import { REPACKAGE, unpack } from './package.ts';

export interface RemoteChart {
  name: string;
  /** A version or a range; empty for the latest. */
  version: string;
  /** A URL, or `@name` or `alias:name` for a repository that the user has added to Helm. */
  repository: string;
}

export type DownloadSettings = Pick<Settings, 'limits' | 'offline' | 'cache' | 'standIns'>;

/** A repository as `helm repo list` prints it. */
interface Added {
  name: string;
  url: string;
}

const CACHE_NAMESPACE = 'charts';
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** Where an index lists tagged oci:// addresses, `helm pull` picks a version, and then compares its tag with the range. */
const TAG_AGAINST_RANGE = /chart reference and version mismatch: .* is not (\S+)/;

/** Each run asks once for what its charts share. */
const answersOf = perRun(() => new Map<string, unknown>());

function askOnce<Answer>(settings: DownloadSettings, question: string, ask: () => Answer): Answer {
  return getOrSet(answersOf(settings.limits), question, ask) as Answer;
}

const withoutSlash = (url: string) => url.replace(/\/$/, '');

function addedRepositories(settings: DownloadSettings): Promise<Added[]> {
  return askOnce(settings, 'repositories', async () => {
    const { ok, stdout } = await runTool(HELM, ['repo', 'list', '--output=json'], settings);
    return ok ? (JSON.parse(stdout.toString()) as Added[]) : [];
  });
}

async function addedAs(repository: string, settings: DownloadSettings): Promise<Added | undefined> {
  return (await addedRepositories(settings)).find(({ url }) => withoutSlash(url) === repository);
}

async function addressOf(repository: string, settings: DownloadSettings): Promise<string> {
  const alias = /^(?:@|alias:)(.*)/.exec(repository)?.[1];
  if (alias === undefined) return withoutSlash(repository);
  const added = (await addedRepositories(settings)).find(({ name }) => name === alias);
  if (added) return withoutSlash(added.url);
  throw new InputError(`Helm knows no repository named ${alias}. Give its URL, or add it with \`helm repo add\`.`);
}

/** Runs Helm with the user's logins, and with its caches and downloads in `scratch`. */
function helmIn(scratch: string, settings: DownloadSettings) {
  const folders = ['HELM_CACHE_HOME', 'HELM_REPOSITORY_CACHE', 'HELM_CONTENT_CACHE', 'TMPDIR', 'TMP'];
  const env = Object.fromEntries(folders.map((name) => [name, scratch]));
  const options = { cwd: scratch, env, clock: 'download-seconds' } as const;
  return (...args: string[]) => runTool(HELM, args, settings, options);
}

async function pullInto(scratch: string, { name, version, repository }: RemoteChart, settings: DownloadSettings) {
  const helm = helmIn(scratch, settings);
  const pull = async (chart: string, ...flags: string[]) => {
    const attempt = (wanted: string, ...more: string[]) =>
      helm('pull', `--version=${wanted}`, ...flags, ...more, '--', chart);
    const first = await attempt(version);
    const chosen = first.ok ? undefined : TAG_AGAINST_RANGE.exec(first.stderr)?.[1];
    const result = chosen === undefined ? first : await attempt(chosen);
    const speaksHttp = !result.ok && result.stderr.includes('HTTP response to HTTPS') && isLoopback(hostOf(repository));
    return speaksHttp ? attempt(chosen ?? version, '--plain-http') : result;
  };
  if (repository.startsWith('oci://')) return pull(`${repository}/${name}`);
  // Helm uses a repository's login only when it is called by the name under which it was added.
  const added = await addedAs(repository, settings);
  if (added) {
    const update = await helm('repo', 'update', '--', added.name);
    return update.ok ? pull(`${added.name}/${name}`) : update;
  }
  if (/^https?:\/\//.test(repository)) return pull(name, `--repo=${repository}`);
  throw new InputError(
    `its repository must start with https://, oci:// or file://, or be added with \`helm repo add\`.`,
  );
}

/** The version that a range stands for, by the repository's index alone. Helm cannot tell that of a registry. */
async function versionInIndex({ name, version, repository }: RemoteChart, settings: DownloadSettings) {
  if (!/^https?:\/\//.test(repository)) return undefined;
  await refuseLinkLocal(repository);
  const added = await addedAs(repository, settings);
  return withScratch(async (scratch) => {
    const helm = helmIn(scratch, settings);
    const [alias, own] = added
      ? [added.name, []]
      : ['wanted', [`--repository-config=${path.join(scratch, 'list.yaml')}`]];
    await helm('repo', ...(added ? ['update', '--', alias] : ['add', ...own, '--', alias, repository]));
    const range = version ? [`--version=${version}`] : [];
    const { stdout } = await helm('search', 'repo', ...own, ...range, '--output=json', '--', `${alias}/${name}`);
    const found = orNothing(() => JSON.parse(stdout.toString()) as RemoteChart[]);
    return found?.find((one) => one.name === `${alias}/${name}`)?.version;
  });
}

async function pullChart(chart: RemoteChart, settings: DownloadSettings): Promise<Buffer> {
  await refuseLinkLocal(chart.repository);
  return withScratch(async (scratch) => {
    const { ok, stderr } = await pullInto(scratch, chart, settings);
    const archive = readdirSync(scratch).find((name) => name.endsWith('.tgz'));
    if (ok && archive) return readBytes(path.join(scratch, archive), archive, settings.limits);
    const login = chart.repository.startsWith('oci://') ? 'helm registry login' : 'helm repo add --username';
    const reason = withoutCredentials(`${chart.repository} did not supply it: ${helmMessage(stderr)}`);
    throw new InputError(`${reason}\nCheck the address and version. If it is private, log in with \`${login}\`.`);
  });
}

interface Download {
  archive: Buffer;
  version: string;
}

/** Helm saves whatever a repository answers, be it a proxy's error page or half a file. */
async function inspected(
  archive: Buffer,
  { repository }: RemoteChart,
  { limits }: DownloadSettings,
): Promise<Download> {
  const label = `what ${withoutCredentials(repository)} sent`;
  try {
    const contents = await unpack(archive, label, new SizeBudget(limits));
    const { version } = await withPlaceInMessage(() => readMetadata(readerOf(contents, label), limits));
    return { archive, version };
  } catch (error) {
    throw new InputError(
      asInputError(error).message.replace(REPACKAGE, 'Try again, or tell whoever keeps that repository.'),
    );
  }
}

/** `had` are the versions of this chart that the run has downloaded. */
async function obtain(chart: RemoteChart, had: Download[], settings: DownloadSettings): Promise<Download> {
  const keyOf = (version: string) => `${chart.repository}/${chart.name} ${version}`;
  const cached = async (version: string) => {
    const archive = settings.cache ? readCache(CACHE_NAMESPACE, keyOf(version)) : undefined;
    return archive && inspected(archive, chart, settings).catch(() => undefined);
  };
  const atHand = async (version: string) => had.find((one) => one.version === version) ?? cached(version);
  const isPinned = EXACT_VERSION.test(chart.version) || chart.name.includes('@sha256:');
  const kept = await atHand(chart.version);
  if (kept && (isPinned || settings.offline)) return kept;
  if (settings.offline) throw new OfflineError('it is not in the cache. Run once without --offline.');
  const newest = !isPinned && (kept ?? had.length > 0) ? await versionInIndex(chart, settings) : undefined;
  const download =
    (newest ? await atHand(newest) : undefined) ?? (await inspected(await pullChart(chart, settings), chart, settings));
  had.push(download);
  // The version inside a chart says nothing of what a tag or a digest stands for.
  const versions = /[:@]/.test(chart.name) ? [chart.version] : uniq([chart.version, download.version]);
  if (settings.cache) for (const version of versions) writeCache(CACHE_NAMESPACE, keyOf(version), download.archive);
  return download;
}

/** A packaged chart. An exact version is kept for good; a range is resolved afresh unless the run is offline. */
export async function downloadChart(wanted: RemoteChart, settings: DownloadSettings): Promise<Buffer> {
  const chart = { ...wanted, repository: await addressOf(wanted.repository, settings) };
  const address = `${chart.repository}/${chart.name}`;
  // One at a time for each chart, since two ranges may come to the same version.
  const { had, inTurn } = askOnce(settings, address, () => ({ had: [], inTurn: pLimit(1) }));
  return (await askOnce(settings, `${address} ${chart.version}`, () => inTurn(obtain, chart, had, settings))).archive;
}

/** The chart at REPOSITORY/NAME, with or without `:VERSION` or `@DIGEST`. */
export function chartAtAddress(address: string): RemoteChart {
  const slash = address.lastIndexOf('/');
  const last = address.slice(slash + 1);
  const [name = '', version = ''] = last.includes('@') ? [last] : last.split(':');
  return { name, version, repository: address.slice(0, slash) };
}
