import { mkdirSync, writeFileSync } from 'node:fs';
import { presetNames } from '../../src/config/profile/catalog.ts';
import { resolvePreset } from '../../src/config/profile-files/read.ts';

/** Stores each preset resolved, so that no run has to parse and check it. */
export function writePresets(): void {
  mkdirSync('build/presets');
  for (const name of presetNames()) writeFileSync(`build/presets/${name}.json`, JSON.stringify(resolvePreset(name)));
}
