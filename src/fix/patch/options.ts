import { loadChartTree } from '../../chart/tree.ts';
import type { Values } from '../../chart/types.ts';
import { loadValues, syntaxOf, winnerOf } from '../../chart/values.ts';
import type { Remedy } from '../../policy/types.ts';
import type { Limits } from '../../settings/limits.ts';
import type { OpenSource } from '../../source/types.ts';
import type { Detection } from '../../types.ts';
import type { FileChange, Patch, Probed, Probes, Refusal } from '../types.ts';
import type { Change } from '../yaml/changes.ts';
import { additionChanges, asSelection, demandFor } from './additions.ts';
import { EditableFile } from './documents.ts';
import { fileOf, type LayerChange, layerChanges, targetsFor } from './layers.ts';
import { objectChanges } from './object-changes.ts';
import { patchFrom } from './patches.ts';
import { removalChanges, settingChanges } from './replacements.ts';

/** The patches that might clear a detection, the best first. */
export type OptionsOf = (detection: Detection) => (Patch | Refusal)[];

/** Each remedy alone; then all removals at once, for a pin that is written in several places. */
function attemptsAt({ remedies }: Detection): Remedy[][] {
  const removals = remedies.filter(({ action }) => action === 'remove');
  return [...remedies.map((remedy) => [remedy]), ...(removals.length > 1 ? [removals] : [])];
}

/** A list whose one item is a value cannot be widened, but that value can be changed. */
function movesOf({ remedies }: Detection): Remedy[][] {
  return remedies.flatMap((remedy) =>
    remedy.action === 'set' &&
    remedy.path.at(-1) === 'values' &&
    Array.isArray(remedy.value) &&
    remedy.value.length === 2
      ? [[{ ...remedy, path: [...remedy.path, 0], value: remedy.value[1] as unknown }]]
      : [],
  );
}

function manifestOptions(source: OpenSource): OptionsOf {
  const file = new EditableFile(source.path, source.text ?? '');
  return (detection) => {
    if (!detection.member) return [];
    const { text, line, pathInDocument } = detection.member.rendered;
    const document = file.document(text, line);
    return attemptsAt(detection).map((remedies) => {
      const changes = remedies
        .flatMap((remedy) => objectChanges(remedy, detection))
        .map((change) => ({ document, change: { ...change, path: [...pathInDocument, ...change.path] } }));
      return patchFrom(changes, remedies, detection);
    });
  };
}

/** Whether the changes take out something that the user gave, rather than a default that they may not know of. */
function undoesUser(changes: Change[], values: Values): boolean {
  return changes.some(({ op, path }) => op === 'delete' && winnerOf(values, path)?.kind !== 'defaults');
}

/** For a detection whose remedies lead to no value. */
function deadEnd({ remedies }: Detection, probed?: Probed): Refusal {
  if (remedies.some((remedy) => 'path' in remedy)) return { reason: 'no value was found that sets this field' };
  const field = remedies.some(({ action }) => action === 'tolerate') ? 'tolerations' : 'nodeSelector';
  return probed?.complete
    ? { reason: `no value was found that adds to the pod's ${field}` }
    : { reason: `a render with trial values failed, so none is known to reach the pod's ${field}` };
}

/** Finds the file for a change to a layer. Each is parsed once, whichever scenarios use it. */
function layerFiles(source: OpenSource): (placed: LayerChange) => FileChange {
  const files = new Map<string, EditableFile>();
  return ({ layer, change }) => {
    const path = fileOf(source, layer);
    const file = files.get(path) ?? new EditableFile(path, layer.text);
    files.set(path, file);
    const document = file.document(
      layer.document?.text,
      layer.document?.line,
      layer.document && (() => syntaxOf(layer)),
    );
    return { document, change: { ...change, path: change.path.slice(layer.scope.length) } };
  };
}

async function chartOptions(
  source: OpenSource,
  detections: Detection[],
  probes: Probes,
  limits: Limits,
): Promise<OptionsOf> {
  const tree = await loadChartTree(source);
  const inFile = layerFiles(source);
  const servedBy = demandFor(detections);

  return (detection) => {
    const { rendering } = detection;
    if (!rendering) return [];
    const values = loadValues(tree, rendering.scenario, limits);
    const context = { probed: probes.get(rendering), merged: values.merged };
    const waysTo = (remedy: Remedy): Change[][] => {
      if (remedy.action === 'remove') return removalChanges(remedy.path, detection, values.merged);
      const served = servedBy(JSON.stringify(remedy));
      if (remedy.action !== 'set') return additionChanges(remedy, detection, { ...context, served });
      const ways = settingChanges(objectChanges(remedy, detection), detection, context);
      const selection = ways.length === 0 && asSelection(remedy, detection);
      return selection ? additionChanges(selection, detection, { ...context, served }) : ways;
    };
    const attempts = [...attemptsAt(detection), ...movesOf(detection)].flatMap((remedies) => {
      const ways = remedies.map(waysTo);
      const combined = ways.length === 1 ? ways.flat() : [ways.flatMap(([best = []]) => best)];
      return combined.filter((changes) => changes.length > 0).map((changes) => ({ changes, remedies }));
    });
    if (attempts.length === 0) return [deadEnd(detection, context.probed)];
    if (detection.remedies.every(({ action }) => action === 'remove')) {
      attempts.sort((a, b) => Number(undoesUser(a.changes, values)) - Number(undoesUser(b.changes, values)));
    }

    return attempts.flatMap(({ changes, remedies }) =>
      targetsFor(changes, source, rendering.scenario, values).map((target) => {
        const placed = 'reason' in target ? target : layerChanges(changes, values, target);
        return 'reason' in placed ? placed : patchFrom(placed.map(inFile), remedies, detection);
      }),
    );
  };
}

/** Undefined for a source that has no file to hold a fix. */
export async function optionsFor(
  source: OpenSource,
  detections: Detection[],
  probes: Probes,
  limits: Limits,
): Promise<OptionsOf | undefined> {
  if (source.kind === 'chart') return chartOptions(source, detections, probes, limits);
  return source.kind === 'manifest' && source.path !== '-' ? manifestOptions(source) : undefined;
}
