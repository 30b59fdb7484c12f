// The config may name a mirror, or a chart of the checkout, to use in place of a chart's address.
import path from 'node:path';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import type { StandIn } from '../../model/settings.ts';
import { statOf } from '../../support/disk.ts';
import { UncheckedError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { isRemote } from '../../support/paths.ts';
import type { RemoteChart } from './download.ts';
import { isWithin } from './metadata.ts';

/** The chart to download, or its folder or archive in the checkout. */
type ChartOrigin = RemoteChart | { local: string; standIn: StandIn };

/** In a folder of charts: NAME-VERSION.tgz, as `helm pull` saves it, or else the folder NAME. */
function chartAmong(folder: string, { name, version }: RemoteChart, files: Files): string {
  const versionOf = (file: string) =>
    file.startsWith(`${name}-`) && file.endsWith('.tgz') ? file.slice(name.length + 1, -4) : [];
  const versions = statOf(folder)?.isDirectory() ? files.list(folder).flatMap((entry) => versionOf(entry.name)) : [];
  const chosen = versions.includes(version) ? version : maxSatisfying(versions, version.replaceAll(',', ' ') || '*');
  return path.join(folder, chosen ? `${name}-${chosen}.tgz` : name);
}

/** Where a chart is taken from. The longest address that leads to it decides. */
export function originOf(wanted: RemoteChart, standIns: StandIn[], files: Files): ChartOrigin {
  const [, name = '', tag = ''] = /^([^:@]*)(.*)/s.exec(wanted.name) ?? [];
  const address = `${wanted.repository.replace(/\/+$/, '')}/${name}`;
  const [standIn] = standIns
    .filter((own) => `${address}/`.startsWith(`${own.address}/`))
    .sort((a, b) => b.address.length - a.address.length);
  if (!standIn) return wanted;
  const moved = standIn.use + address.slice(standIn.address.length);
  if (isRemote(moved))
    return { repository: path.posix.dirname(moved), name: path.posix.basename(moved) + tag, version: wanted.version };
  const own = files.forNamed(standIn.use);
  const last = { ...wanted, name: path.basename(name) };
  const isChart = moved === standIn.use && (own.isFile(moved) || own.isFile(path.join(moved, 'Chart.yaml')));
  const local = isChart ? moved : chartAmong(moved === standIn.use ? moved : path.dirname(moved), last, own);
  own.assertInside(local);
  if (own.isFile(local) || own.isFile(path.join(local, 'Chart.yaml'))) return { local, standIn };
  throw unfit(`${files.name(standIn.use)} holds no ${[last.name, last.version].join(' ').trim()}`, standIn);
}

const unfit = (fault: string, { address }: StandIn) =>
  new UncheckedError(
    `the stand-in for ${withoutCredentials(address)} does not fit: ${fault}`,
    undefined,
    'Update the stand-in, or take it out of `charts` in the config.',
  );

/** Another version would let a bump pass unseen. */
export function assertFits(version: string, wanted: RemoteChart, standIn: StandIn): void {
  if (!isWithin(version, wanted.version)) throw unfit(`it is version ${version}, and not ${wanted.version}`, standIn);
}
