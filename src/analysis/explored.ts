// How a render that exploring found differs from one that the user declared.
import { intersection } from 'es-toolkit';
import { isRenderedChart, type Violation } from '../model/analysis.ts';
import { wholeObject } from '../model/object.ts';
import { chartOf, type OpenSource } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import type { ShownBy, Variant } from '../model/variant.ts';
import { outlineOf } from '../render/helm/outline/outline.ts';
import { valueAt } from '../support/data.ts';
import { isScalar, leavesOf } from '../support/keys.ts';
import { objectId } from './identity.ts';

/** Shorter texts would be found in anything. */
const SHORTEST_PLACEHOLDER = 4;

function holdsPlaceholder(text: string, { placeholders }: Variant): boolean {
  return placeholders.some((own) => (own.length < SHORTEST_PLACEHOLDER ? text === own : text.includes(own)));
}

/** As Go prints a value that is absent. */
export const isGarbled = (text: string) => /<no value>|<nil>|%!/.test(text);

/** Such as ":1.0" or "registry/:", from a value that whoever turns the switch on has to fill in. */
const lacksRepository = (reference: string) => /(?:^|\/)(?::|$)/.test(reference) || isGarbled(reference);

/** Such as the name "licence-", for the same reason. */
const lacksPiece = (text: string) => /^$|^[-.]|[-.]$/.test(text) || lacksRepository(text);

/** An image that was made up is not looked up, locked or judged. */
export const isMadeUpImage = (image: string, variant: Variant) =>
  holdsPlaceholder(image, variant) || lacksRepository(image);

/** The same for one fault in every render. */
export function violationId({ rule, key, profile, rendering, resource, workload }: Violation): string {
  return JSON.stringify([rule, key, profile, rendering && resource && objectId(rendering, resource), workload?.part]);
}

/** Where its template, or a helper, spells the pod's containers. */
function podTextsOf({ rendering, resource }: Violation): string[] {
  if (!isRenderedChart(rendering)) return [];
  return outlineOf(rendering.release)
    .named(resource?.rendered.template)
    .flatMap(({ documents }) => documents)
    .flatMap(({ keys }) => keys)
    .flatMap(({ key, file, offset }) => (key === 'containers' ? `${file.name}:${offset}` : []));
}

/** Whether it tells again what another render has told: of the same image, or of the same pod under another kind. */
export function repeats(violation: Violation, told: Violation): boolean {
  const { rule, key, profile, level, rendering, resource, workload } = violation;
  if (rule !== told.rule || key !== told.key || profile !== told.profile || level !== told.level) return false;
  if (rule === 'image-unverified') return true;
  const [own, other] = [resource?.rendered.reference, told.resource?.rendered.reference];
  if (!own || own.name !== other?.name || own.namespace !== other.namespace || workload?.part !== told.workload?.part)
    return false;
  const isReplaced = !rendering?.resources.some(
    ({ rendered: { reference } }) => reference.kind === other.kind && reference.name === other.name,
  );
  return isReplaced || intersection(podTextsOf(violation), podTextsOf(told)).length > 0;
}

/** No chart leaves these to its users. */
const TEMPLATES_OWN = /^(?:selector|restartPolicy|pathType|sideEffects|admissionReviewVersions|verbs|apiGroups)$/;

/** Whether the API server's objection is to a field that is absent or empty, and that a value might fill. */
export function lacksField({ rule, resource, path }: Violation): boolean {
  if (rule !== 'invalid-field' || !resource) return false;
  const field = valueAt(wholeObject(resource.rendered), path);
  if (field === undefined) return !TEMPLATES_OWN.test(String(path.at(-1)));
  return leavesOf(field).every(({ value }) => value === null || value === '');
}

/** Whether it comes from a value that was made up, or from one that is still empty: the user would fill that in. */
export function isCausedByPlaceholder(violation: Violation, variant: Variant): boolean {
  const { resource, path, message, details, rule } = violation;
  const field = resource && valueAt(wholeObject(resource.rendered), path);
  if (lacksField(violation) || (rule === 'invalid-field' && typeof field === 'string' && lacksPiece(field)))
    return true;
  // Whoever turns a budget on sets the replicas too.
  if (rule === 'drain-blocked' && /pdb|disruption/i.test(JSON.stringify(variant.values))) return true;
  // A pod that is named after a placeholder has its faults all the same.
  const name = resource?.rendered.reference.name;
  const words = [message, ...details].map((text) => (name ? text.replaceAll(name, '') : text));
  return [...words, ...(isScalar(field) ? [String(field)] : [])].some((text) => holdsPlaceholder(text, variant));
}

/** Whether the values name the very thing that the pod selects, as `os: windows` does: their user will have such nodes. */
export function isAskedFor({ resource, path }: Violation, { values }: ShownBy): boolean {
  const wordsIn = (value: unknown) =>
    leavesOf(value)
      .flatMap((leaf) => [...leaf.path, leaf.value])
      .flatMap((word) => [String(word), ...String(word).split(/(?=[A-Z])|[_-]/)])
      .map((word) => word.toLowerCase());
  const selected =
    path.some((key) => key === 'nodeSelector' || key === 'nodeAffinity') && valueAt(resource?.rendered.object, path);
  const asked = wordsIn(values).filter((word) => word !== 'true');
  return leavesOf(selected || undefined).some(
    ({ value }) => typeof value === 'string' && asked.includes(value.toLowerCase()),
  );
}

/** Whoever takes a package installs the chart, and wants to hear of that install alone. */
export function isExplored(source: OpenSource, { explore }: Settings): boolean {
  const chart = source.kind === 'chart' ? chartOf(source) : undefined;
  return chart !== undefined && (explore.wanted ?? chart.home !== undefined);
}
