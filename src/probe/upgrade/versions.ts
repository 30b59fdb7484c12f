// A chart's versions, and the fields that hold them.
import coerce from 'semver/functions/coerce.js';
import { addressOf } from '../../analysis/upgrade/match.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import type { ChartTree } from '../../model/chart.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { ChartRelease, Release, RenderContext } from '../../model/release.ts';
import type { Upgrade } from '../../model/release-data.ts';
import type { VersionedField } from '../../model/upgrade.ts';
import { asMapping, asText, type Mapping, memoizeWeakly, valueAt } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { leavesOf } from '../../support/keys.ts';
import { documentOf } from '../../support/yaml/place.ts';
import { renderLater } from './later.ts';

/** The top chart's Chart.yaml; empty if it cannot be read. */
export const writtenMetadata = memoizeWeakly(({ charts }: ChartTree): Mapping => {
  const text = charts[0].files.get('Chart.yaml')?.text() ?? '';
  return asMapping(orNothing(() => documentOf({ text }).value));
});

function metadataOf({ chart, version, appVersion }: ChartRelease) {
  const written = writtenMetadata(chart);
  return {
    ...written,
    version: version ?? asText(written.version),
    appVersion: appVersion ?? asText(written.appVersion),
  };
}

function isMajorStep(from: string, to: string): boolean {
  const [old, next] = [coerce(from), coerce(to)];
  if (!old || !next) return false;
  return next.major > old.major || (next.major === 0 && old.major === 0 && next.minor > old.minor);
}

/** `name` is the ref or the chart that the previous release was found in. */
export function upgradeBetween(then: Release | undefined, now: Release, name: string): Upgrade {
  if (then?.kind !== 'chart' || now.kind !== 'chart') return { from: name, announced: false };
  const [from, to] = [metadataOf(then).version, metadataOf(now).version];
  return {
    from: from === to ? `${from} (${name})` : from || name,
    announced: !now.controller && isMajorStep(from, to),
  };
}

/** Labels and names spell a version's dots and its + in other ways. */
const spelt = (text: string) => text.replace(/[.+_]/g, '-');

/** The fields that read like one of the chart's versions, which may be by chance. */
export function versionedFields({ release, resources }: RenderedChart): Map<RenderedObject, VersionedField[]> {
  const found = new Map<RenderedObject, VersionedField[]>();
  // Whoever only deploys a chart hears of it when they move to its next version.
  if (release.controller && release.chart.home === undefined) return found;
  const metadata = metadataOf(release);
  const kinds = (['version', 'appVersion'] as const).filter((what) => metadata[what] !== '');
  const spellings = { version: spelt(metadata.version), appVersion: spelt(metadata.appVersion) };
  for (const { rendered, hook } of resources) {
    const fields = leavesOf(hook ? {} : { ...rendered.object, metadata: undefined }).flatMap(({ path, value }) => {
      const what = typeof value === 'string' && kinds.find((own) => spelt(value).includes(spellings[own]));
      return what ? { path, what } : [];
    });
    if (fields.length > 0) found.set(rendered, fields);
  }
  return found;
}

/** Those of them that change in a render of the next release, in an object that keeps its name. */
export async function provenVersioned(rendering: RenderedChart, context: RenderContext) {
  const { release, target, versioned = new Map<RenderedObject, VersionedField[]>() } = rendering;
  const metadata = metadataOf(release);
  const next = (version: string) => version.replace(/\d+(?=\D*$)|^\D+$/, (last) => `${Number(last) + 1 || `${last}1`}`);
  const bumped = { ...metadata, version: next(metadata.version), appVersion: next(metadata.appVersion) };
  const files: [string, string][] = [['Chart.yaml', JSON.stringify(bumped)]];
  const objects =
    (await renderLater({ ...release, version: undefined, appVersion: undefined }, target, context, files)) ?? [];
  const later = new Map(objects.map((own) => [addressOf(own), own.object]));
  return new Map(
    [...versioned].map(([rendered, fields]) => {
      const twin = later.get(addressOf(rendered)) ?? rendered.object;
      return [rendered, fields.filter(({ path }) => valueAt(twin, path) !== valueAt(rendered.object, path))];
    }),
  );
}
