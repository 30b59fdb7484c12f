import { readFileSync } from 'node:fs';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource, Scenario } from '../../model/source.ts';
import { assetPath } from '../../support/assets.ts';
import { sha256 } from '../../support/cache.ts';
import { once } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import { HELM } from '../../support/tools/catalog.ts';
import { findTool } from '../../support/tools/find.ts';
import { contentDigest } from './digest.ts';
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

function withRelativePaths(scenario: Scenario, cwd: string): Scenario {
  return { ...scenario, valueFiles: scenario.valueFiles.map((file) => displayPath(cwd, file)) };
}

export function resultKeys(settings: Settings): ResultKey {
  const shared = once(() => settingsDigest(settings));
  const helm = once(async () => programIdentity(await findTool(HELM, settings)));
  return async (source) => {
    if (!settings.cache || source.kind === 'kustomization') return undefined;
    const content = contentDigest(source);
    if (content === undefined) return undefined;
    const place = [source.kind, source.name, displayPath(settings.cwd, source.root)];
    const scenarios = source.scenarios.map((scenario) => withRelativePaths(scenario, settings.cwd));
    return JSON.stringify([shared(), place, content, scenarios, source.kind === 'chart' && (await helm())]);
  };
}
