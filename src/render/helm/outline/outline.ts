// What a chart's templates would print under other values. It says which renders are worth making, and proves nothing.
import { memoize } from 'es-toolkit';
import type { Chart, ChartFile, ChartTree } from '../../../model/chart.ts';
import type { ChartRelease } from '../../../model/release.ts';
import { distinct, groupBy, type KeyPath, type Mapping, memoizeWeakly, valueAt } from '../../../support/data.ts';
import type { Place } from '../../../support/errors.ts';
import { mergeValues, startsWithKeys } from '../../../support/keys.ts';
import { lineIndexAt } from '../../../support/yaml/documents.ts';
import { isHelperFile } from './actions.ts';
import { Helpers } from './helpers.ts';
import { call, constant, Evaluator, mapping, type Term, UNKNOWN_TERM, UPGRADE, valuePathsIn } from './terms.ts';
import { type Condition, type Sightings, type Site, Walk } from './walk.ts';

/** A file that Helm renders, for one use of its chart. */
export interface Template {
  /** As Helm names it, such as web/charts/db/templates/a.yaml. */
  id: string;
  /** Its path in its chart. */
  name: string;
  chart: Chart;
  file: ChartFile;
}

export interface KeySite extends Site {
  key: string;
  /** The number of texts before the one that holds it. Compare a print's `after`. */
  inText: number;
  /** How the chart's values are spelled there, such as `$.Values`. Nothing if they are out of reach. */
  spellValues: () => string | undefined;
}

/** `under` is the YAML key whose value it may be. */
export type PrintSite = Sightings['prints'][number] & { under?: string };

/** What lies between two `---` of a template. */
export interface DocumentOutline {
  /** Its `kind` lines: several where a switch chooses. A computed kind is empty. */
  kinds: (Site & { kind: string; group?: string })[];
  /** Its other keys that tell a pod's parts. */
  keys: KeySite[];
  prints: PrintSite[];
}

export interface TemplateOutline extends Template, Omit<Sightings, 'texts' | 'prints' | 'reads'> {
  documents: DocumentOutline[];
  /** Of all its documents. */
  prints: PrintSite[];
  reads: KeyPath[];
}

/** A document's start, a key at the start of a line, or the image of a container that is written on one line. */
const LANDMARK =
  /(?:^|\n)(?:(---)|([ -]*)(kind|containers|image|volumeClaimTemplates|serviceAccountName|nodeSelector|tolerations|affinity|topologySpreadConstraints):[ ]*["']?(\w*))|[{,] *"?image"?:/g;

const ANY_HELPER = /^/;
const LAST_KEY = /(\w+):\s*(?:- *|["'])?$/;

const value = (path: KeyPath): Term => ({ is: 'value', path });

function contextOf({ scope, id }: Chart, release: ChartRelease): Term {
  const isUpgrade = call('not', call('not', value([UPGRADE])));
  const about = { Name: constant(release.name), Namespace: constant(release.namespace), Service: constant('Helm') };
  const unknown = (...names: string[]) => names.map((name): [string, Term] => [name, UNKNOWN_TERM]);
  return mapping([
    ...unknown('Capabilities', 'Files', 'Subcharts', 'Template'),
    ['Values', { is: 'value', path: scope, isTop: true }],
    ['Chart', mapping([['Name', constant(id.split('/').at(-1))], ...unknown('Version', 'AppVersion', 'Annotations')])],
    [
      'Release',
      mapping([
        ...Object.entries({ ...about, IsUpgrade: isUpgrade, IsInstall: call('not', isUpgrade) }),
        ...unknown('Revision'),
      ]),
    ],
  ]);
}

/** The switches of a subchart and of those above it. */
function dependencyConditions({ scope }: Chart, charts: Chart[]): Condition[] {
  return charts.flatMap(({ scope: own, switches }) => {
    if (!switches || !startsWithKeys(scope, own)) return [];
    const lists = [switches.conditions, switches.tags].map((paths) => call('list', ...paths.map(value)));
    return { term: call('isDependencyOn', ...lists), code: `the dependency ${own.join('.')}` };
  });
}

function groupNear(text: string, offset: number): string | undefined {
  const near = text
    .slice(Math.max(0, text.lastIndexOf('\n', offset - 2)), offset + 120)
    .split('\n', 4)
    .join('\n');
  return /^[ -]*apiVersion: *["']?([\w.-]+)\/v\d/m.exec(near)?.[1];
}

/** A helper is often handed the template's context as one entry of a dict. */
function valuesFrom(name: string, term: Term | undefined): string | undefined {
  const isContext = (own?: Term) => own?.is === 'mapping' && own.entries.get('Values')?.is === 'value';
  if (isContext(term)) return `${name}.Values`;
  const [key] = term?.is === 'mapping' ? ([...term.entries].find(([, own]) => isContext(own)) ?? []) : [];
  return key && `${name}.${key}.Values`;
}

function documentsOf(texts: Sightings['texts'], prints: Sightings['prints']): DocumentOutline[] {
  const documents: DocumentOutline[] = [];
  const open = () => {
    const opened: DocumentOutline = { kinds: [], keys: [], prints: [] };
    documents.push(opened);
    return opened;
  };
  let document = open();
  let isList = false;
  const printsAfter = groupBy(prints, ({ after }) => after);
  let under: string | undefined;
  for (let index = 0; index <= texts.length; index++) {
    document.prints.push(...(printsAfter.get(index) ?? []).map((print) => ({ ...print, under })));
    const site = texts[index];
    if (!site) break;
    if (/[^\s-]/.test(site.text)) under = LAST_KEY.exec(site.text.slice(-80))?.[1];
    const spellValues = () => valuesFrom('', site.dot) ?? valuesFrom('$', site.top);
    for (const match of site.text.matchAll(LANDMARK)) {
      const [whole, separator, indent = '', key = 'image', kind = ''] = match;
      const offset = site.offset + match.index + Number(whole.startsWith('\n')) + indent.length;
      const at = { file: site.file, offset, conditions: site.conditions };
      if (separator) document = open();
      else if (key !== 'kind') document.keys.push({ ...at, key, inText: index, spellValues });
      else if (site.file.text()[offset - 1] !== ' ' || isList) {
        isList ||= kind === 'List';
        document.kinds.push({ ...at, kind, group: groupNear(site.file.text(), offset) });
      }
    }
  }
  return documents;
}

/** The values as a release's templates see them, and whether it is an upgrade. */
export const valuesSeenBy = memoizeWeakly((release: ChartRelease): Mapping => {
  const { merged } = release.values();
  const globals = release.chart.charts
    .toReversed()
    .map(({ scope }): unknown => valueAt(merged, [...scope, 'global']) ?? {});
  return { ...merged, global: globals.reduce(mergeValues), [UPGRADE]: release.upgrade ?? false };
});

/** Shared by a chart's scenarios, so that each file is parsed once. */
const helpersOf = memoizeWeakly((chart: ChartTree) => new Helpers(chart));

/** The templates of a chart and its subcharts. Each is walked on first use. */
export class ChartOutline {
  readonly templates: Template[];
  readonly values = () => valuesSeenBy(this.release);

  constructor(readonly release: ChartRelease) {
    this.templates = release.chart.charts.flatMap((chart) =>
      [...chart.files].flatMap(([name, file]) =>
        chart.isLibrary || !name.startsWith('templates/') || isHelperFile(name)
          ? []
          : { id: `${chart.id}/${name}`, name, chart, file },
      ),
    );
  }

  #walk({ chart, file }: Template, worthEntering?: RegExp): Sightings {
    const walk = new Walk(helpersOf(this.release.chart), this.values(), chart.files, worthEntering);
    return walk.template(file, contextOf(chart, this.release), dependencyConditions(chart, this.release.chart.charts));
  }

  readonly #walkAll = memoize((template: Template) => this.#walk(template, ANY_HELPER));

  readonly of = memoize((template: Template): TemplateOutline => {
    const { texts, prints, reads, unfollowed, ...rest } = this.#walk(template);
    const documents = documentsOf(texts, prints);
    return {
      ...template,
      ...rest,
      documents,
      prints: documents.flatMap((document) => document.prints),
      reads: distinct(reads.map(({ path }) => path)),
      unfollowed: distinct(unfollowed),
    };
  });

  /** That of a template as Helm names it, or none. */
  named(id: string | undefined): TemplateOutline[] {
    return this.templates.filter((template) => template.id === id).map(this.of);
  }

  /** The values that a line prints, then those that it only names. It lies in that template, or in a helper of it. */
  valuesOnLine(id: string | undefined, { name, text }: ChartFile, line: number): KeyPath[] {
    const template = this.templates.find((own) => own.id === id);
    if (!template) return [];
    const { prints, reads } = this.#walkAll(template);
    const isThere = ({ file, offset }: Site) => file.name === name && lineIndexAt(text(), offset) + 1 === line;
    const printed = prints.filter(isThere).flatMap(({ term }) => valuePathsIn(term));
    return distinct([...printed, ...reads.filter(isThere).map(({ path }) => path)]);
  }

  /** Those whose output is installed, and that match. */
  installing(pattern: RegExp): Template[] {
    return this.matching(pattern).filter(({ name }) => !name.endsWith('NOTES.txt'));
  }

  /** The templates that match, or include a helper that does. */
  matching(pattern: RegExp): Template[] {
    const files = this.release.chart.charts.flatMap((chart) => [...chart.files]);
    const inHelpers = files.some(
      ([name, { text }]) => name.startsWith('templates/') && text().includes('define') && pattern.test(text()),
    );
    return this.templates.filter(({ file }) =>
      inHelpers ? helpersOf(this.release.chart).leadsTo(file.text(), pattern) : pattern.test(file.text()),
    );
  }
}

export const outlineOf = memoizeWeakly((release: ChartRelease) => new ChartOutline(release));

/** The conditions that keep a site from being reached with these values. One that is unknown does not. */
export function blockersOf({ conditions }: Pick<Site, 'conditions'>, values: Mapping): Condition[] {
  const evaluator = new Evaluator(values);
  return conditions.filter(({ term }) => evaluator.truth(term) === false);
}

export const mayBeReached = (site: Pick<Site, 'conditions'>, values: Mapping) => blockersOf(site, values).length === 0;

/** Those that only a render can decide. */
export function undecidedOf({ conditions }: Pick<Site, 'conditions'>, values: Mapping): Condition[] {
  const evaluator = new Evaluator(values);
  return conditions.filter(({ term }) => evaluator.truth(term) === undefined);
}

/** The values that conditions look at. */
export function valuesTestedBy(conditions: Condition[], values: Mapping): KeyPath[] {
  const evaluator = new Evaluator(values);
  for (const { term } of conditions) evaluator.truth(term);
  return distinct(evaluator.read.filter(({ length }) => length > 0));
}

/** Nothing in a packaged chart. */
export function placeOfSite({ file, offset }: Site): Place | undefined {
  return file.path ? { file: file.path, line: lineIndexAt(file.text(), offset) + 1 } : undefined;
}
