import type { Context } from '../../analysis/context.ts';
import { isGarbled } from '../../analysis/explored.ts';
import type { RenderedChart } from '../../model/analysis.ts';
import type { Location, Note } from '../../model/api.ts';
import type { ChartTree } from '../../model/chart.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { Resource } from '../../model/workload.ts';
import { templatesNamedIn } from '../../render/helm/errors.ts';
import { variantRelease } from '../../render/helm/values.ts';
import { debug } from '../../support/debug.ts';
import { InputError } from '../../support/errors.ts';
import { howToRaise } from '../../support/limits.ts';
import { programsStopped } from '../../support/tools/run.ts';
import { renderOn } from '../render/renderings.ts';
import { type Install, variantFrom } from './changes.ts';

/** Why a tried render failed. */
export interface Refused {
  /** `chart`: it means to refuse, with `fail` or `required`. `output`: Helm rendered it, but we cannot read that. */
  by: 'schema' | 'chart' | 'accident' | 'output';
  /** In Helm's words. */
  cause: string;
  /** The template that Helm was rendering, as it names it. */
  template?: string;
  /** The line at fault, which may lie in a helper. */
  location?: Location;
}

/** Undefined once the budget is spent. */
export type TriedRender = RenderedChart | Refused | undefined;

export const didRender = (trial: TriedRender): trial is RenderedChart => trial !== undefined && 'release' in trial;
export const wasRefused = (trial: TriedRender): trial is Refused => trial !== undefined && 'cause' in trial;

function refuserOf(cause: unknown): Refused['by'] {
  if (typeof cause !== 'string') return 'output';
  if (cause.includes("don't meet the specifications of the schema")) return 'schema';
  return cause.includes('execution error at') ? 'chart' : 'accident';
}

const hasGarbledName = ({ rendered, workloads }: Resource) =>
  workloads.length > 0 && isGarbled(rendered.reference.name);

/** Renders a source's chart with other values, each set of them once, within one budget. */
export class Trials {
  readonly #known = new Map<string, Promise<TriedRender>>();
  #left: number;
  #wasCutShort = false;

  constructor(
    readonly context: Context,
    /** What is given to Helm of the chart. */
    readonly lighten = (chart: ChartTree) => chart,
    renders = context.settings.limits['explore-renders'],
  ) {
    this.#left = renders;
  }

  render({ release: base, changes, profiles }: Install): Promise<TriedRender> {
    const variant = variantFrom(base, changes);
    const key = JSON.stringify([variant.of, changes.map((change) => JSON.stringify(change)).sort(), profiles[0].name]);
    const known = this.#known.get(key);
    if (known) return known;
    if (this.#left-- < 1) {
      this.#wasCutShort = true;
      return Promise.resolve(undefined);
    }
    const trial = this.#attempt(variantRelease(base, variant), profiles);
    this.#known.set(key, trial);
    return trial;
  }

  async #attempt(release: ChartRelease, profiles: Install['profiles']): Promise<TriedRender> {
    const stoppedBefore = programsStopped();
    try {
      const rendering = await renderOn({ ...release, chart: this.lighten(release.chart) }, profiles, this.context);
      debug(`Tried ${release.scenario}`);
      const garbled = release.variant?.placeholders.length && rendering.resources.find(hasGarbledName);
      if (garbled) return { by: 'output', cause: 'A placeholder garbles a name', template: garbled.rendered.template };
      return { ...rendering, release };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const cause = typeof error.cause === 'string' ? error.cause : error.message;
      debug(`Tried ${release.scenario}, in vain: ${cause}`);
      if (error.cause !== undefined || programsStopped() === stoppedBefore)
        return { by: refuserOf(error.cause), cause, template: templatesNamedIn(cause)[0], location: error.location };
      // Each further render could take as long as the one that was stopped at a limit.
      this.#left = 0;
      this.#wasCutShort = true;
      return undefined;
    }
  }

  /** Says so if the budget ended the search. */
  notes(source: string, search: string): Note[] {
    return this.#wasCutShort ? [cutShortNote(source, search, this.context)] : [];
  }
}

export function cutShortNote(source: string, search: string, { settings: { limits } }: Context): Note {
  const message = `${search} was cut short: it may take ${limits['explore-renders']} renders, each within the limits on a render. ${howToRaise('explore-renders', limits)}`;
  return { source, message };
}

/** Takes steps side by side, then those that they lead to. The budget is then spent in the same order on every machine. */
export async function inWaves<Step>(first: Step[], take: (step: Step) => Promise<Step[]>): Promise<void> {
  for (let steps = first; steps.length > 0;) steps = (await Promise.all(steps.map(take))).flat();
}
