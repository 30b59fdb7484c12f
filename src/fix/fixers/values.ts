import type { Diagnostic } from '../../model/analysis.ts';
import type { Values } from '../../model/chart.ts';
import type { Remedy } from '../../model/rule.ts';
import type { OpenSource } from '../../model/source.ts';
import { loadChartTree } from '../../render/helm/tree.ts';
import { loadValues, syntaxOf, winnerOf } from '../../render/helm/values.ts';
import type { Limits } from '../../support/limits.ts';
import type { Change } from '../../support/yaml/edit/changes.ts';
import { EditableFile } from '../proposals/edits.ts';
import { objectChanges } from '../proposals/object-changes.ts';
import { proposalFrom } from '../proposals/proposal.ts';
import type { FileChange, FixProposal, NoFixReason, Probed, Probes } from '../proposals/types.ts';
import { additionChanges, asSelection, demandFor } from './values/additions.ts';
import { fileOf, type LayerChange, layerChanges, targetsFor } from './values/layers.ts';
import { removalChanges, settingChanges } from './values/replacements.ts';

/** The proposals that might clear a diagnostic, the best first. */
export type OptionsOf = (diagnostic: Diagnostic) => (FixProposal | NoFixReason)[];

/** Each remedy alone; then all removals at once, for a pin that is written in several places. */
function attemptsAt({ remedies }: Diagnostic): Remedy[][] {
  const removals = remedies.filter(({ action }) => action === 'remove');
  return [...remedies.map((remedy) => [remedy]), ...(removals.length > 1 ? [removals] : [])];
}

/** A list whose one item is a value cannot be widened, but that value can be changed. */
function movesOf({ remedies }: Diagnostic): Remedy[][] {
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
  return (diagnostic) => {
    if (!diagnostic.resource) return [];
    const { text, line, pathInDocument } = diagnostic.resource.rendered;
    const document = file.document(text, line);
    return attemptsAt(diagnostic).map((remedies) => {
      const changes = remedies
        .flatMap((remedy) => objectChanges(remedy, diagnostic))
        .map((change) => ({ document, change: { ...change, path: [...pathInDocument, ...change.path] } }));
      return proposalFrom(changes, remedies, diagnostic);
    });
  };
}

/** Whether the changes take out something that the user gave, rather than a default that they may not know of. */
function undoesUser(changes: Change[], values: Values): boolean {
  return changes.some(({ op, path }) => op === 'delete' && winnerOf(values, path)?.kind !== 'defaults');
}

/** For a diagnostic whose remedies candidate to no value. */
function deadEnd({ remedies }: Diagnostic, probed?: Probed): NoFixReason {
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
  diagnostics: Diagnostic[],
  probes: Probes,
  limits: Limits,
): Promise<OptionsOf> {
  const tree = await loadChartTree(source);
  const inFile = layerFiles(source);
  const servedBy = demandFor(diagnostics);

  return (diagnostic) => {
    const { rendering } = diagnostic;
    if (!rendering) return [];
    const values = loadValues(tree, rendering.scenario, limits);
    const context = { probed: probes.get(rendering), merged: values.merged };
    const waysTo = (remedy: Remedy): Change[][] => {
      if (remedy.action === 'remove') return removalChanges(remedy.path, diagnostic, values.merged);
      const served = servedBy(JSON.stringify(remedy));
      if (remedy.action !== 'set') return additionChanges(remedy, diagnostic, { ...context, served });
      const ways = settingChanges(objectChanges(remedy, diagnostic), diagnostic, context);
      const selection = ways.length === 0 && asSelection(remedy, diagnostic);
      return selection ? additionChanges(selection, diagnostic, { ...context, served }) : ways;
    };
    const attempts = [...attemptsAt(diagnostic), ...movesOf(diagnostic)].flatMap((remedies) => {
      const ways = remedies.map(waysTo);
      const combined = ways.length === 1 ? ways.flat() : [ways.flatMap(([best = []]) => best)];
      return combined.filter((changes) => changes.length > 0).map((changes) => ({ changes, remedies }));
    });
    if (attempts.length === 0) return [deadEnd(diagnostic, context.probed)];
    if (diagnostic.remedies.every(({ action }) => action === 'remove')) {
      attempts.sort((a, b) => Number(undoesUser(a.changes, values)) - Number(undoesUser(b.changes, values)));
    }

    return attempts.flatMap(({ changes, remedies }) =>
      targetsFor(changes, source, rendering.scenario, values).map((target) => {
        const placed = 'reason' in target ? target : layerChanges(changes, values, target);
        return 'reason' in placed ? placed : proposalFrom(placed.map(inFile), remedies, diagnostic);
      }),
    );
  };
}

/** Undefined for a source that has no file to hold a fix. */
export async function optionsFor(
  source: OpenSource,
  diagnostics: Diagnostic[],
  probes: Probes,
  limits: Limits,
): Promise<OptionsOf | undefined> {
  if (source.kind === 'chart') return chartOptions(source, diagnostics, probes, limits);
  return source.kind === 'manifest' && source.path !== '-' ? manifestOptions(source) : undefined;
}
