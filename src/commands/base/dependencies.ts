import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Source } from '../../model/source.ts';
import { readText, statOf } from '../../support/disk.ts';
import { outsideReason } from '../../support/paths.ts';
import { atBase, type BaseTree } from './context.ts';

const DECLARATIONS = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

/** A local dependency may have been packaged after an edit, so its archive says nothing of the base. */
function hasSameRemoteDependencies(base: BaseTree, chart: string): boolean {
  return DECLARATIONS.map((name) => path.join(chart, name)).every((file) => {
    if (base.changed.includes(file) || outsideReason(file, base.root)) return false;
    return !statOf(file)?.isFile() || !readText(file).includes('file://');
  });
}

/** Gives the base the archives that `helm dependency build` left in the checkout, since git does not hold them. */
export function lendDependencies(base: BaseTree, sources: Source[]): void {
  for (const { kind, path: chart } of sources) {
    const copy = kind === 'chart' && atBase(base, chart);
    const own = path.join(chart, 'charts');
    if (!copy || !statOf(own)?.isDirectory() || outsideReason(own, base.root)) continue;
    const lent = path.join(copy, 'charts');
    if (outsideReason(lent, base.tree) || !hasSameRemoteDependencies(base, chart)) continue;
    for (const entry of readdirSync(own, { withFileTypes: true })) {
      const [from, to] = [path.join(own, entry.name), path.join(lent, entry.name)];
      if (!entry.isFile() || !entry.name.endsWith('.tgz') || base.changed.includes(from) || existsSync(to)) continue;
      mkdirSync(lent, { recursive: true });
      copyFileSync(from, to);
    }
  }
}
