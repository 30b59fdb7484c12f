// Finds where a chart's templates declare workloads.
import { intersection, memoize, uniq } from 'es-toolkit';
import type { Chart } from '../../model/chart.ts';
import { qualifiedKind } from '../../model/fields.ts';
import type { WorkloadSettings } from '../../model/workload.ts';
import type { ChartOutline, DocumentOutline, Template, TemplateOutline } from '../../render/helm/outline/outline.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { kindTable } from '../workloads/kinds.ts';

const COMPUTED_KIND = /(?:^|\n|\}\})kind: *["']?\{\{/;
const MAY_BE_PRINTED = /^(?!templates\/|crds\/|ci\/).*\.(?:ya?ml|tpl)$/;
const CONTAINERS = /\bcontainers:/;

/** Assumed where the apiVersion names no group or is computed, so that a Service is not taken for Knative's. */
const CORE_GROUPS = ['', 'apps', 'batch'];

/** One pod as a template writes it. */
export interface PodDocument {
  template: TemplateOutline;
  document: DocumentOutline;
  /** The lines that give it its kind. */
  kinds: DocumentOutline['kinds'];
}

export class PodFinder {
  readonly #kinds: Set<string>;
  readonly #anywhere: RegExp;
  /** Matches a line that gives a workload's kind. */
  readonly #pattern: RegExp;

  constructor({ kinds }: WorkloadSettings) {
    const rows = [...kindTable(kinds).values()].flat();
    this.#kinds = new Set(rows.map(({ kind, group }) => qualifiedKind(kind, group)));
    const names = uniq(rows.map(({ kind }) => kind.replace(/\W/g, ''))).filter((kind) => kind !== 'Service');
    this.#anywhere = new RegExp(String.raw`^[ -]*kind: *["']?(?:${names.join('|')})\b`, 'm');
    this.#pattern = new RegExp(
      String.raw`(?:^|\n|\}\})kind: *["']?(?:${names.join('|')}|List)\b|serving\.knative\.dev/`,
    );
  }

  /** Every template that declares one, and a few more. */
  templatesIn(outline: ChartOutline): Template[] {
    const computed = intersection(outline.installing(COMPUTED_KIND), outline.installing(CONTAINERS));
    const holdsPod = memoize(({ files }: Chart) =>
      [...files].some(
        ([name, { text }]) =>
          MAY_BE_PRINTED.test(name) && text().includes('containers:') && this.#anywhere.test(text()),
      ),
    );
    // One without a kind of its own may print a file or a value.
    const printing = outline.templates.filter(
      ({ name, chart, file }) => /\.ya?ml$/.test(name) && !/^kind:/m.test(file.text()) && holdsPod(chart),
    );
    return intersection(outline.templates, [...outline.installing(this.#pattern), ...computed, ...printing]);
  }

  /** Told from its text alone, which spares most templates a walk. */
  mayHoldSeveral({ file }: Template): boolean {
    const count = (pattern: RegExp) => file.text().split(pattern).length - 1;
    return count(this.#pattern) + count(COMPUTED_KIND) > 1;
  }

  podsIn(templates: TemplateOutline[]): PodDocument[] {
    return templates.flatMap((template) =>
      template.documents.flatMap((document) => {
        const kinds = this.#podKindsOf(document);
        return kinds.length > 0 ? { template, document, kinds } : [];
      }),
    );
  }

  /** The lines that give it a workload's kind, or a computed kind above containers that have an image. */
  #podKindsOf({ kinds, keys }: DocumentOutline): DocumentOutline['kinds'] {
    return kinds.filter(({ kind, group }) =>
      kind === ''
        ? keys.some(({ key }) => key === 'containers')
        : (group ? [group] : CORE_GROUPS).some((own) => this.#kinds.has(qualifiedKind(kind, own))),
    );
  }
}

export const podFinderOf = memoizeWeakly((settings: WorkloadSettings) => new PodFinder(settings));
