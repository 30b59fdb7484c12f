import type { ChartRelease, RenderTarget } from '../../model/release.ts';
import { sha256 } from '../../support/cache.ts';
import { digestOf } from '../reuse.ts';

/** Equal for two renders that give Helm the same chart, values and capabilities. */
export function renderKey({ chart, given, ...rest }: ChartRelease, target: RenderTarget): string {
  const plain = Object.values(rest).filter((field) => typeof field === 'string' || typeof field === 'boolean');
  const values = [given.map(({ text }) => text()), rest.set, rest.setString];
  return sha256(JSON.stringify([digestOf(chart.contents), values, plain, target]));
}
