// YAML reads 1.10 as 1.1, 0022 as 18 and NO as false. Whoever left out the quotes meant the text that they wrote.
import { type Document, isScalar, visit } from 'yaml';
import { isRenderedChart, type Violation } from '../../model/analysis.ts';
import { wholeObject } from '../../model/object.ts';
import type { Remedy } from '../../model/rule.ts';
import { valueAt } from '../../support/data.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { proposalMaking } from './proposal.ts';
import type { FileChange, FixOption, NoFixReason } from './types.ts';

/** From here on, a template prints a number with an exponent. */
const LEAST_ABRIDGED = 1_000_000;

const RESPELT: NoFixReason = { reason: 'quotes here would not give the text that was written. Quote the value itself' };

/** How a node is written, if it is a number or a boolean that reads as this text. */
function spellingOf(node: unknown, text: unknown): string | undefined {
  return isScalar(node) && typeof node.value !== 'string' && JSON.stringify(node.value) === text
    ? node.source
    : undefined;
}

/** A change that only adds quotes, with the text as the document has it. Nothing for any other change. */
export function quotingAsWritten(change: YamlChange, tree: Document): YamlChange | undefined {
  const value = change.op === 'set' ? spellingOf(tree.getIn(change.path, true), change.value) : undefined;
  return value === undefined ? undefined : { ...change, op: 'set', value };
}

function quotingInPlace(own: FileChange): FileChange | undefined {
  if ('splice' in own) return undefined;
  const change = quotingAsWritten(own.change, own.document.syntax().tree);
  return change && { ...own, change };
}

function isSpeltOtherwise(text: string, tree: Document): boolean {
  let found = false;
  visit(tree, { Scalar: (key, node) => void (found ||= key !== 'key' && (spellingOf(node, text) ?? text) !== text) });
  return found;
}

/** The text that the remedy wants in place of a number or a boolean. */
export function textWanted(remedy: Remedy | undefined, { resource }: Violation): string | undefined {
  if (remedy?.action !== 'set' || typeof remedy.value !== 'string' || !resource) return undefined;
  const current = valueAt(wholeObject(resource.rendered), remedy.path);
  return typeof current !== 'string' && JSON.stringify(current) === remedy.value ? remedy.value : undefined;
}

/** A proposal that adds quotes must leave what stands between them as it was written. */
export function keepingSpelling(option: FixOption, violation: Violation): FixOption {
  const text = textWanted(violation.remedies[0], violation);
  if (text === undefined || !('id' in option)) return option;
  const inPlace = option.changes.map(quotingInPlace);
  if (inPlace.every((own) => own !== undefined)) return proposalMaking(inPlace, option.intent, option.safe);

  // The change is made elsewhere than where the value is written.
  const { rendering } = violation;
  if (!isRenderedChart(rendering)) return { ...option, safe: false };
  const isPrinted = option.changes.some((own) => 'splice' in own && own.splice.start === own.splice.end);
  const isCopied = option.changes.some((own) => 'document' in own);
  const isRespelt = () =>
    rendering.release.values().layers.some(({ at }) => at && isSpeltOtherwise(text, at.document.syntax().tree));
  const isAbridged = isPrinted && Math.abs(Number(text)) >= LEAST_ABRIDGED;
  return isAbridged || ((isPrinted || isCopied) && isRespelt()) ? RESPELT : option;
}
