// Renders a chart as it would come out at a later upgrade. What then differs is nothing that a first render can tell.
import type { RenderedObject } from '../../model/object.ts';
import type { ChartRelease, RenderContext, RenderTarget } from '../../model/release.ts';
import { actionsIn, templatesOf } from '../../render/helm/outline/actions.ts';
import { withChartFiles } from '../../render/helm/tree.ts';
import { render } from '../../render/render.ts';
import { orElse } from '../../support/debug.ts';

const UNSTEADY =
  /\.Revision\b|\.Is(?:Install|Upgrade)\b|(?<![\w.$])(?:now|date\w*|rand[A-Z]\w*|uuidv4|gen[A-Z]\w*|shuffle|keys|values|htpasswd|bcrypt|encryptAES)\b/;
const QUOTED_OR_MOVING = /"(?:\\.|[^"\\])*"|`[^`]*`|((?:\$\w*)?(?:\.\w+)*\.Revision\b)|(?<![\w.$])(now)\b/g;

/** `helm template` always gives revision 1, and two renders may fall into one second. */
function movedOn(text: string): string {
  const move = (whole: string, revision?: string, now?: string) =>
    revision ? `(add1 ${revision})` : now ? '(dateModify (print 9601 "h1m1s") now)' : whole;
  return actionsIn(text)
    .filter(({ code }) => code !== '')
    .reduceRight(
      (all, { start, end }) =>
        all.slice(0, start) + all.slice(start, end).replace(QUOTED_OR_MOVING, move) + all.slice(end),
      text,
    );
}

const isUnsteady = (text: string) => UNSTEADY.test(text) && actionsIn(text).some(({ code }) => UNSTEADY.test(code));

const templateFilesOf = ({ chart }: ChartRelease) => chart.charts.flatMap(templatesOf).map(([, file]) => file);

/** Values may be templates too, which a chart passes to `tpl`. Quotes may have a meaning there, so none is added. */
const withNextRevision = (text: string) =>
  text.replace(/\{\{.*?\}\}/g, (action) => action.replace(/\$?\.Release\.Revision\b/g, '(add1 $&)'));

const valuesFilesOf = ({ chart }: ChartRelease) => chart.charts.flatMap(({ files }) => files.get('values.yaml') ?? []);

/** Whether a later render could differ at all. */
export function mayVary(release: ChartRelease): boolean {
  const files = [...templateFilesOf(release), ...valuesFilesOf(release), ...release.given];
  return files.some(({ text }) => isUnsteady(text())) || [...release.set, ...release.setString].some(isUnsteady);
}

/** The objects at the next revision, some time later, with these files changed too. Nothing if Helm refuses. */
export async function renderLater(
  release: ChartRelease,
  target: RenderTarget,
  context: RenderContext,
  files: [name: string, text: string][] = [],
): Promise<RenderedObject[] | undefined> {
  const changed = new Map([
    ...templateFilesOf(release).flatMap(({ name, text }) =>
      isUnsteady(text()) ? [[name, movedOn(text())] as const] : [],
    ),
    ...valuesFilesOf(release).map(({ name, text }) => [name, withNextRevision(text())] as const),
    ...files,
  ]);
  const given = release.given.map((own) => ({
    ...own,
    text: () => withNextRevision(own.text()),
    fileForHelm: undefined,
  }));
  const later = { ...release, given, chart: withChartFiles(release.chart, changed) };
  const attempt = (own: ChartRelease) => orElse('a later render', undefined, () => render(own, target, context));
  // Many charts refuse to upgrade until `lookup` finds their passwords.
  return (await attempt({ ...later, upgrade: true })) ?? (await attempt({ ...later, upgrade: false }));
}
