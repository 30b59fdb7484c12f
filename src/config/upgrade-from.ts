import { existsSync } from 'node:fs';
import path from 'node:path';
import type { UpgradeFrom } from '../model/settings.ts';
import type { KeyPath } from '../support/data.ts';
import { withoutCredentials } from '../support/network/guard.ts';
import { isRemote } from '../support/paths.ts';
import type { ConfigReader } from './config-reader.ts';

const isChart = (target: string) =>
  /\.(?:tgz|tar\.gz)$/i.test(target) ? existsSync(target) : existsSync(path.join(target, 'Chart.yaml'));

/** A chart if it is an address, or a chart is at that path. Otherwise a git ref. */
export function upgradeFromOption(written: string, cwd: string): UpgradeFrom {
  if (isRemote(written)) return { name: withoutCredentials(written), chart: written };
  const target = path.resolve(cwd, written);
  return { name: written, chart: isChart(target) ? target : undefined };
}

/** The same in a config, where a path is held to the repository. */
export function readUpgradeFrom(
  written: string | undefined,
  keys: KeyPath,
  reader: ConfigReader,
): UpgradeFrom | undefined {
  if (written === undefined) return undefined;
  const { name, chart } = upgradeFromOption(written, reader.folder);
  return { name, chart: chart && !isRemote(chart) ? reader.resolve(written, keys) : chart, location: reader.at(keys) };
}
