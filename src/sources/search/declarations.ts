// Tells at a glance whether there are releases to find, so that other repositories are spared the work.
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ChartTree } from '../../model/chart.ts';
import type { Settings } from '../../model/settings.ts';
import { peekAtContents } from '../../render/helm/contents.ts';
import { isPackaged, loadChart } from '../../render/helm/load.ts';
import { localPathOf, peekAtMetadata } from '../../render/helm/metadata.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { decodeText } from '../../support/text.ts';
import { API_OF_OTHER_TOOLS, isFleetBundle } from '../declared/other-tools.ts';
import { givenValuesReader } from '../kinds/chart.ts';
import { scenariosOf } from '../kinds/scenarios.ts';
import { isHelmfile } from './helmfiles.ts';
import type { FoundPath } from './walk.ts';

/** In any case, since a slip must not hide a release. */
export const DECLARES_RELEASES = new RegExp(
  String.raw`(?:kustomize|helm|extensions)[.\w]*\.fluxcd\.io/v\d|\bkind["']? *: *["']?(?:Application|HelmRelease)|${API_OF_OTHER_TOOLS}`,
  'i',
);

/** What a release holds even where its kind or its apiVersion is misspelt. */
const IN_A_RELEASE = /\b(?:repoURL|sourceRef|chartRef)["']? *:/;

/** In a chart's own files: a sign that a dependency is worth downloading for the releases that it may declare. */
const MAY_DEPEND_ON_RELEASES = /argo|flux|gitops|repoURL|\b(?:apps|applications|releases) *:|-apps\b/i;

const declares = memoizeWeakly((bytes: Buffer) => DECLARES_RELEASES.test(decodeText(bytes)));

/** Values count too, since many charts print the objects that their values list. */
export function chartMayDeclare({ charts }: ChartTree): boolean {
  const own = charts.flatMap(({ files }) => [...files]);
  return own.some(([name, { read }]) => /^(?:templates\/|values\.yaml$)/.test(name) && declares(read()));
}

async function isDeclaringChart(where: string, isNamed: boolean, files: Files, settings: Settings): Promise<boolean> {
  const contents = peekAtContents(where, files);
  const names = [...contents.keys()].filter((name) => /^(?:templates\/|charts\/|values\.yaml$)/.test(name));
  const bytesOf = (name: string) => orNothing(() => contents.get(name)?.()) ?? Buffer.of();
  if (names.some((name) => /\.(?:ya?ml|tpl|json)$/.test(name) && declares(bytesOf(name)))) return true;
  const isGiven = () =>
    scenariosOf({ kind: 'chart', path: where, root: files.root }, settings)
      .flatMap(givenValuesReader(files))
      .some(({ text }) => DECLARES_RELEASES.test(text()));
  if (orNothing(isGiven)) return true;

  const { dependencies = [] } = (isPackaged(where) ? undefined : peekAtMetadata(where, files)) ?? {};
  const isAtHand = [where, ...names].some(isPackaged) || dependencies.some((one) => localPathOf(one) !== undefined);
  const isWorthFetching = () =>
    isNamed || ['Chart.yaml', 'values.yaml'].some((name) => MAY_DEPEND_ON_RELEASES.test(decodeText(bytesOf(name))));
  if (!isAtHand && !(dependencies.length > 0 && isWorthFetching())) return false;
  // A chart that cannot be loaded fails when it is checked.
  return orElse("a chart's releases", false, async () => chartMayDeclare(await loadChart(where, files, settings)));
}

/** Those of the files and charts that may declare a release. `named` is the path that the user gave. */
export async function declaringAmong(found: FoundPath[], named: string, files: Files, settings: Settings) {
  const verdicts = await pLimit(4).map(found, async ({ kind, path: where }) => {
    // Lets git go on with laying out the base.
    await setImmediate();
    if (kind === 'chart') return isDeclaringChart(where, where === named, files.apart(), settings);
    const text = kind === 'file' || kind === 'part' ? orNothing(() => files.text(where)) : undefined;
    if (text === undefined) return false;
    return (
      isHelmfile(where, files) ||
      isFleetBundle(where, files) ||
      (!where.endsWith('.gotmpl') && [DECLARES_RELEASES, IN_A_RELEASE].some((own) => own.test(text)))
    );
  });
  return found.filter((_, index) => verdicts[index]);
}
