// A changed template must take the values that its chart took, and not only those of this run.
import path from 'node:path';
import { uniq } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import type { RenderedRelease } from '../../model/analysis.ts';
import { findTemplate } from '../../model/chart.ts';
import type { AuditedField } from '../../model/placement-fields.ts';
import type { ChartRelease, OpenSource } from '../../model/release.ts';
import { profileGroupsOf, renderOn } from '../../probe/render/renderings.ts';
import { probeToken } from '../../probe/render/runner.ts';
import { chartRelease, withValues } from '../../render/helm/values.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy, isEmpty, type KeyPath, type Mapping, type NonEmpty, valueAt } from '../../support/data.ts';
import { asInputError, InputError } from '../../support/errors.ts';
import { Files, type Texts } from '../../support/files.ts';
import { dotted, withValueAt } from '../../support/keys.ts';
import { firstLine } from '../../support/words.ts';
import { yamlText } from '../../support/yaml/edit/layout.ts';
import { templateTexts } from '../proposals/habits.ts';
import { editsTemplate, releaseOf } from '../proposals/proposal.ts';
import type { FixGroup, NewRead } from '../proposals/types.ts';

const TOKEN = probeToken(0);
const EXPRESSION = { key: TOKEN, operator: 'Exists' };

const SAMPLES: Record<AuditedField, unknown> = {
  tolerations: [EXPRESSION],
  nodeSelector: { [TOKEN]: 'a' },
  affinity: {
    nodeAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: { matchExpressions: [EXPRESSION] } }],
    },
  },
  topologySpreadConstraints: [{ maxSkew: 1, topologyKey: TOKEN, whenUnsatisfiable: 'ScheduleAnyway' }],
};

/** One more way in which users may give a value. */
interface Form {
  name: string;
  at: KeyPath;
  sample: unknown;
}

function formsOf({ field, path: keys }: NewRead, release: ChartRelease): Form[] {
  const says = (pattern: RegExp) => templateTexts(release.chart.charts).some((own) => pattern.test(own));
  const text = { name: `${dotted(keys)} as a text`, at: keys, sample: yamlText(SAMPLES[field]) };
  const global = { name: `global.${field}`, at: ['global', field], sample: SAMPLES[field] };
  const mayFallBack = keys[0] !== 'global' && isEmpty(valueAt(release.values().merged, keys)) && says(/\bglobal\b/);
  return [...(says(/\b(?:kindIs|kindOf|typeIs|typeOf|tpl)\b/) ? [text] : []), ...(mayFallBack ? [global] : [])];
}

async function rendered(release: ChartRelease, context: Context): Promise<RenderedRelease | InputError> {
  const [profiles] = profileGroupsOf(release, context.settings);
  if (!profiles) return new InputError('It has no profile.');
  return renderOn(release, profiles, context).catch(asInputError);
}

/** The template of each pod that holds the sample as a list or mapping. */
function templatesReached(rendering: RenderedRelease | InputError, field: AuditedField): (string | undefined)[] {
  if (rendering instanceof InputError) return [];
  const isReached = (value: unknown) => typeof value === 'object' && JSON.stringify(value).includes(TOKEN);
  return rendering.resources.flatMap(({ rendered: { template }, workloads }) =>
    workloads.filter(({ pod }) => isReached(pod.spec[field])).map(() => template),
  );
}

/** The first form that the chart's other pods take, and that these templates would not. */
async function formMissed(reads: NonEmpty<NewRead>, before: ChartRelease, after: ChartRelease, context: Context) {
  const [{ field, template }] = reads;
  const chartOf = (id?: string) => findTemplate(before.chart, id).chart;
  for (const { name, at, sample } of formsOf(reads[0], before)) {
    const reachedIn = async (release: ChartRelease) =>
      templatesReached(await rendered(withValues(release, withValueAt({}, at, sample) as Mapping), context), field);
    const earlier = await reachedIn(before);
    if (!earlier.some((id) => chartOf(id) === chartOf(template))) continue;
    const now = await reachedIn(after);
    if (![...earlier, ...reads.map((read) => read.template)].every((id) => now.includes(id))) return name;
  }
  return undefined;
}

/** Why the changed templates would fail a user of the chart; nothing if they would not. */
export async function faultWithOtherValues(source: OpenSource, groups: FixGroup[], texts: Texts, context: Context) {
  const inTemplates = groups.filter(({ proposal }) => editsTemplate(proposal));
  if (inTemplates.length === 0) return undefined;
  // `helm upgrade --reuse-values` renders the new templates with the defaults that were installed.
  const edits = [...source.files.edits, ...texts];
  const kept = new Map(edits.filter(([file]) => path.basename(file) !== 'values.yaml'));
  const { releases } = await openSource(source, context.settings, new Files(source.root, source.files, kept));

  for (const [before, own] of groupBy(inTemplates, ({ violations: [first] }) => releaseOf(first))) {
    if (before?.kind !== 'chart') continue;
    const twin = releases.find((other) => other.kind === 'chart' && other.chart.home === before.chart.home);
    if (twin?.kind !== 'chart') continue;
    const after = chartRelease({ ...before, chart: twin.chart });
    const result = edits.length > kept.size ? await rendered(after, context) : undefined;
    if (result instanceof InputError)
      return `the template would not render with today's values.yaml, as under --reuse-values (${firstLine(result.message)})`;

    const changes = own.flatMap(({ proposal }) => proposal.changes);
    const reads = uniq(changes.flatMap((change) => ('splice' in change && change.reads) || []));
    for (const alike of groupBy(reads, (read) => dotted(read.path)).values()) {
      const form = await formMissed(alike, before, after, context);
      if (form) return `the chart takes ${form}, and the changed template would not`;
    }
  }
  return undefined;
}
