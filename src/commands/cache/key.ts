import { readFileSync } from 'node:fs';
import type { Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { chartOf, type OpenSource } from '../../model/source.ts';
import { assetPath } from '../../support/assets.ts';
import { sha256 } from '../../support/cache.ts';
import { once } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { HELM } from '../../support/tools/catalog.ts';
import { findTool } from '../../support/tools/find.ts';
import { programIdentity } from './program.ts';

/** Everything but image answers that a source's result depends on; nothing if some of it cannot be known. */
export type ResultKey = (source: OpenSource) => Promise<string | undefined>;

function settingsDigest(settings: Settings): string {
  const { profiles, policies, workloads, levels, tests, ignores, fixes, limits, images, base } = settings;
  const build = readFileSync(assetPath('dist/build-id'), 'utf8');
  const code = policies.map(({ files, wasm }) => [files, wasm && sha256(wasm)]);
  const switches = [tests, fixes, images.deep, base !== undefined];
  return sha256(JSON.stringify([build, profiles, code, workloads, levels, ignores, limits, switches]));
}

/** Reads all that a render can read, so that the digest of the files covers it. False if that cannot be done. */
function readInputs(release: Release): boolean {
  if (release.kind !== 'chart') return release.kind === 'manifest';
  try {
    for (const read of release.chart.contents.values()) read();
    for (const { text } of release.given) text();
    return true;
  } catch (error) {
    return logLoss('the cached result', error) ?? false;
  }
}

export function resultKeys(settings: Settings): ResultKey {
  const shared = once(() => settingsDigest(settings));
  const helm = once(async () => programIdentity(await findTool(HELM, settings)));
  return async (source) => {
    const { kind, name, root, files, scenarios, releases } = source;
    if (!settings.cache || !releases.every(readInputs)) return undefined;
    // The name of a ci/ scenario is that of its file.
    const portable = scenarios.map((one) => ({
      ...one,
      ciFile: undefined,
      valueFiles: one.valueFiles.map((file) => files.name(file)),
    }));
    return JSON.stringify([
      shared(),
      kind,
      name,
      files.name(root),
      files.digest(),
      portable,
      chartOf(source) && (await helm()),
    ]);
  };
}
