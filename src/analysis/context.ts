import type { Analysis, Collected, Rendered, Surroundings } from '../model/analysis.ts';
import type { Failure } from '../model/api.ts';
import type { Footprint } from '../model/cluster.ts';
import type { ImageResolver } from '../model/image.ts';
import type { OpenSource, RenderContext, Source } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import type { InputError } from '../support/errors.ts';
import type { Texts } from '../support/files.ts';
import { judge, type Rules } from './judge.ts';
import type { Policy } from './policy/evaluate.ts';

/** What the stages that check one source share. */
export interface Context extends RenderContext {
  settings: Settings;
  /** Loads on first use, which a run from the cache is spared. */
  policy: () => Promise<Policy>;
  resolveImage: ImageResolver;
  around: Surroundings;
  /** Absent where no fix can reach a file of the repository. */
  readersOf?: ReadersOf;
  crowdingOf?: CrowdingOf;
  /** Also for a chart that no controller installs, where that is otherwise left to exploring. */
  rendersUpgrades?: boolean;
}

/** What the release's cluster would newly lack if its footprints changed so. */
export type CrowdingOf = (source: Source, before: Footprint[], after: Footprint[]) => Promise<string | undefined>;

/** Another source that reads a file. */
export interface Reader {
  name: string;
  /** A chart's defaults and ci/ files, where nothing says which cluster they are for. */
  hasNoCluster?: boolean;
  /** The same texts by the paths that it reads them at, which links may make different. */
  spelling: (texts: Texts) => Texts;
  /** Of all that its result rests on. */
  digest: () => Promise<string>;
  /** A text without what is private to it, for another source's report. */
  screen: (text: string, rendered: Pick<Rendered, 'source' | 'renderings'>) => string;
  /** On its own profiles. */
  open: <Result>(use: (source: OpenSource, context: Context) => Promise<Result>) => Promise<Result>;
}

/** With `isForCharts`, the files change as charts or values. `unknown` is a broken declaration that may read them. */
export type ReadersOf = (
  source: Source,
  files: string[],
  isForCharts: boolean,
) => Promise<{ readers: Reader[]; unknown?: string }>;

export function failureOf(source: string, { message, location }: InputError): Failure {
  return { source, message, location };
}

export async function rulesOf({ policy, settings }: Context): Promise<Rules> {
  return { policy: await policy(), settings };
}

/** What was collected, with its judgement. */
export async function judged(collected: Collected, context: Context): Promise<Analysis> {
  return { ...collected, ...judge(collected, context.around, await rulesOf(context)) };
}
