import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { omit } from 'es-toolkit';
import { chartOf, portableScenarios, type OpenSource, type Release } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { builtPath, realPath } from '../../support/paths.ts';
import { sha256 } from '../../support/cache.ts';
import { once } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { runProgram } from '../../support/process.ts';
import { HELM } from '../../support/tools/catalog.ts';
import { findTool } from '../../support/tools/find.ts';

const SMALLEST_REAL_BINARY = 20 * 1024 * 1024;
const HEAD_BYTES = 64 * 1024;

function headDigest(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  return sha256(head);
}

/** Text that differs between versions of a Go program. */
async function programIdentity(program: string): Promise<string> {
  const file = realPath(program);
  const { size } = statSync(file);
  // A Go binary opens with its build id, which is far quicker to read than `version` is to run.
  if (size >= SMALLEST_REAL_BINARY && path.basename(file) === path.basename(program))
    return `${size}:${headDigest(file)}`;
  // A shim stays the same while the version behind it changes.
  return (await runProgram(program, ['version'], { timeoutSeconds: 30 })).stdout.toString();
}

/** Everything but image answers that a source's result depends on; nothing if some of it cannot be known. */
export type ResultKey = (source: OpenSource) => Promise<string | undefined>;

/** What only chooses the sources, is in their scenarios, or acts on the results. Any other setting is in the key. */
const BESIDE_RESULTS = [
  ...(['cwd', 'paths', 'stdin', 'configuredSources', 'exclude', 'helm', 'archTables', 'shard'] as const),
  ...([
    'rules',
    'failOn',
    'requireImages',
    'offline',
    'cache',
    'notes',
    'changed',
    'configFile',
    'policyPaths',
  ] as const),
];

function settingsDigest(settings: Settings): string {
  const { policies, images, base, ...others } = omit(settings, BESIDE_RESULTS);
  const build = readFileSync(builtPath('build-id'), 'utf8');
  const code = policies.map(({ files, wasm }) => [files, wasm && sha256(wasm)]);
  return sha256(
    JSON.stringify([build, code, images.deep, base !== undefined, settings.helm.valueFiles.length > 0, others]),
  );
}

/** Reads all that a render can read, so that the digest of the files covers it. False if that cannot be done. */
function readInputs(release: Release): boolean {
  if (release.controller) return false;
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
    if (!settings.cache || source.declared || !releases.every(readInputs)) return undefined;
    const portable = portableScenarios(scenarios, (file) => files.name(file));
    const inputs = [shared(), kind, name, files.name(root), files.digest().content, portable];
    return JSON.stringify([...inputs, chartOf(source) && (await helm())]);
  };
}
