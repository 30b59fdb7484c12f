import { pick, uniq } from 'es-toolkit';
import type { Matrix, MatrixCell } from '../model/api.ts';
import { groupBy, isEmpty, type NonEmpty } from '../support/data.ts';
import { dotted, leavesOf } from '../support/keys.ts';
import { listSome } from '../support/words.ts';
import { yamlText } from '../support/yaml/edit/layout.ts';
import { fenced } from './escape.ts';
import { inline } from './markdown-entry.ts';
import { row } from './markdown-tables.ts';
import type { DetailedCell, MatrixOutcome } from './types.ts';

type Cells = NonEmpty<DetailedCell>;

export const STATUSES: Record<MatrixCell['status'], { icon: string; words: string }> = {
  works: { icon: '✅', words: 'works' },
  'works-with-values': { icon: '🔧', words: 'with values' },
  no: { icon: '❌', words: 'no' },
  unknown: { icon: '❔', words: 'unknown' },
};
const MOST_KEYS = 20;
const MOST_NAMED = 4;
const MOST_REASONS = 4;
const NOT_CHECKED = '–';
const FOOTER = '<sub>Checked by arch-lint against a profile of each platform, not by installing.</sub>';

function shown({ status, namespace, without }: DetailedCell): string {
  const words = without && !without.doubts ? 'not in full' : STATUSES[status].words;
  return `${STATUSES[status].icon}&nbsp;${words}${namespace ? ` in ${inline(namespace)}` : ''}`;
}

const table = (titles: string[], rows: string[][]) => [titles, titles.map(() => '---'), ...rows].map(row).join('\n');
const details = (summary: string, body: string) => `<details>\n<summary>${summary}</summary>\n\n${body}\n\n</details>`;
const byPlatform = (cells: DetailedCell[]) => [...groupBy(cells, ({ platform }) => platform).values()];
const versionsOf = (cells: DetailedCell[]) => uniq(cells.map(({ kubernetesVersion }) => kubernetesVersion));

const valuesOf = ({ values, without }: DetailedCell) => without?.values ?? values;

/** Each distinct set of values, with the cells that need it. */
function valueSets(cells: DetailedCell[]): Cells[] {
  const needy = cells.filter((cell) => !isEmpty(valuesOf(cell)) || cell.otherKeys);
  const keyOf = (cell: DetailedCell) => JSON.stringify([valuesOf(cell), cell.otherKeys, cell.without?.workloads]);
  return [...groupBy(needy, keyOf).values()];
}

const lacking = ({ workloads }: NonNullable<MatrixCell['without']>) =>
  listSome(workloads, MOST_NAMED) || 'what is refused';

function wayOut(without: NonNullable<MatrixCell['without']>): string[] {
  const switches = leavesOf(without.values).filter(({ value }) => typeof value === 'boolean');
  const settings = switches.map(({ path, value }) => `${dotted(path)}=${String(value)}`);
  const how = `${lacking(without)} (${listSome(settings, MOST_NAMED)})`;
  return without.doubts ? [`Without ${how}, nothing is refused.`, ...without.doubts] : [`It works without ${how}.`];
}

/** All that a cell has to say beside its status. */
function sentencesOf({ status, reasons, namespace, requires = [], without }: DetailedCell): string[] {
  const others = reasons.length - MOST_REASONS;
  const groups = uniq(requires.map((api) => api.replace(/\/.*/, '')));
  return [
    ...(others > 1 ? [...reasons.slice(0, MOST_REASONS), `There are ${others} more reasons.`] : reasons),
    ...(without ? wayOut(without) : []),
    ...(namespace && status !== 'no' ? [`Install it into the namespace ${namespace}.`] : []),
    ...(groups.length > 0 && status !== 'no' ? [`It needs the CRDs of ${groups.join(', ')}.`] : []),
  ];
}

/** The sentences of one platform. One that does not hold at every version says where it does. */
function reasonsOf(cells: Cells): string {
  const all = cells.flatMap((cell) => sentencesOf(cell).map((reason) => ({ reason, cell })));
  return [...groupBy(all, ({ reason }) => reason)]
    .map(([reason, own]) => {
      const versions =
        own.length < cells.length ? `**${inline(versionsOf(own.map(({ cell }) => cell)).join(', '))}:** ` : '';
      return versions + inline(reason);
    })
    .join('<br>');
}

/** One source: a row for each platform, and a column for each Kubernetes version if there are several. */
function platformTable(cells: DetailedCell[]): string {
  const platforms = byPlatform(cells);
  const versions = platforms.some(({ length }) => length > 1) ? versionsOf(cells) : undefined;
  const hasReasons = cells.some((cell) => sentencesOf(cell).length > 0);
  const titles = versions?.map((version) => `Kubernetes&nbsp;${inline(version)}`) ?? ['Kubernetes', 'Status'];
  const rows = platforms.map((own) => {
    const [{ platform, description, kubernetesVersion }] = own;
    return [
      `**${inline(platform)}**${description ? `<br><sub>${inline(description)}</sub>` : ''}`,
      ...(versions ? [] : [inline(kubernetesVersion)]),
      ...own.map(shown),
      ...(hasReasons ? [reasonsOf(own)] : []),
    ];
  });
  return table(['Platform', ...titles, ...(hasReasons ? ['Notes'] : [])], rows);
}

function valuesBlock(needy: Cells, all: DetailedCell[]): string {
  const places = byPlatform(needy).map((own) => {
    const [{ platform }] = own;
    const isWhole = own.length === all.filter((cell) => cell.platform === platform).length;
    return isWhole ? platform : `${platform} (${versionsOf(own).join(', ')})`;
  });
  const [{ otherKeys, without }] = needy;
  const values = valuesOf(needy[0]);
  const body = [
    ...(isEmpty(values) ? [] : [fenced('yaml', yamlText(values).trimEnd())]),
    ...(otherKeys ? [`Set for the check, and not shown here: ${inline(listSome(otherKeys, MOST_KEYS))}.`] : []),
  ];
  return details(
    `${STATUSES['works-with-values'].icon} Values for ${inline(places.join(', '))}${without ? `, without ${inline(lacking(without))}` : ''}`,
    body.join('\n\n'),
  );
}

const sourceSection = (cells: Cells) => [
  platformTable(cells),
  ...valueSets(cells).map((own) => valuesBlock(own, cells)),
];

function gridCell(cells: DetailedCell[]): string {
  const [only, ...others] = [...groupBy(cells, shown).values()];
  if (!only) return NOT_CHECKED;
  if (others.length === 0) return shown(only[0]);
  return [only, ...others].map((own) => `${shown(own[0])} (${inline(versionsOf(own).join(', '))})`).join('<br>');
}

/** Several sources: a row for each, and below it the table of each one that has more to say. */
function grid(sources: Cells[]): string[] {
  const platforms = byPlatform(sources.flat());
  const namesakes = groupBy(sources, ([{ title }]) => title);
  const nameOf = ([{ title, source }]: Cells) => inline(namesakes.get(title)?.length === 1 ? title : source);
  const titles = platforms.map(
    (own) => `${inline(own[0].platform)}<br><sub>${inline(versionsOf(own).join(', '))}</sub>`,
  );
  const rows = sources.map((own) => [
    `**${nameOf(own)}** ${inline(own[0].chartVersion ?? '')}`.trim(),
    ...platforms.map(([{ platform }]) => gridCell(own.filter((cell) => cell.platform === platform))),
  ]);
  const troubled = sources.filter((own) => own.some((cell) => cell.status !== 'works' || sentencesOf(cell).length > 0));
  return [
    table(['Chart', ...titles], rows),
    ...troubled.map((own) => details(`<b>${nameOf(own)}</b>: reasons and values`, sourceSection(own).join('\n\n'))),
  ];
}

/** For a README. It holds no date or machine's path, so the same inputs give the same text. */
export function formatMatrix({ cells }: MatrixOutcome): string {
  const sources = [...groupBy(cells, ({ source }) => source).values()];
  const [first] = sources;
  if (!first) return 'No source was checked.\n';
  const [{ title, chartVersion }] = first;
  const heading = `Where **${inline([title, chartVersion ?? []].flat().join(' '))}** runs:`;
  const blocks = sources.length === 1 ? [heading, ...sourceSection(first)] : grid(sources);
  const caveats = cells.flatMap(({ title, caveats = [] }) =>
    caveats.map((caveat) => `<sub>${inline(sources.length > 1 ? `${title}: ${caveat}` : caveat)}</sub>`),
  );
  return `${[...blocks, ...uniq(caveats), FOOTER].join('\n\n')}\n`;
}

/** The outcome's public fields, and no others. */
export function toMatrix({ cells, failures, notes }: MatrixOutcome): Matrix {
  const publicCell = (cell: MatrixCell): MatrixCell => ({
    ...pick(cell, ['source', 'chartVersion', 'profile', 'kubernetesVersion', 'status']),
    ...pick(cell, ['values', 'otherKeys', 'reasons', 'namespace', 'requires', 'without']),
  });
  return { version: 1, cells: cells.map(publicCell), failures, notes };
}
