import type { GivenValues } from '../../../model/chart.ts';
import { holdsUnknown, unknownValue, withoutEncrypted } from '../../../model/unknown.ts';
import { parseAssignments } from '../../../render/helm/values.ts';
import { valueAt } from '../../../support/data.ts';
import { keysAboveList } from '../../../support/keys.ts';
import type { Field } from '../../declared/field.ts';
import type { Scope } from '../../declared/kind.ts';
import { assignedText, assignedValues, inlineValues, isEditable, textValues } from '../../declared/values.ts';
import { dataOf, isOnCluster, labelOf, nameAt } from './references.ts';

/** A text that SOPS encrypted whole, in place or as a file of its own. */
const isSealed = (text: string) => holdsUnknown(/^(?:\s*\{\s*"data":\s*")?([\w-]+)(?:"|\s*$)/.exec(text)?.[1]);

/** What a reference with a `targetPath` sets. It is parsed as by --set. */
function targetedChanges(reference: Field, text: string, inline: Field) {
  const [name, quoted] = [reference.text('targetPath'), /^(["'])(.*)\1$/s.exec(text)?.[2]];
  const changes = reference.isOn('literal')
    ? assignedText(name, text)
    : parseAssignments(`${name}=${quoted ?? text}`, quoted === undefined ? 'set' : 'setString');
  return changes.map(({ path, value }) => {
    const rival = valueAt(inline.value, path);
    // Flux's manual and its code disagree on which of the two wins.
    return { path, value: rival === undefined || rival === value ? value : unknownValue(String(path.at(-1))) };
  });
}

/** A HelmRelease's values, the weakest first, and the names of those that cannot be read here. */
export async function valuesOfRelease(spec: Field, scope: Scope) {
  const [documents, unknownValues]: [GivenValues[], string[]] = [[], []];
  const inline = spec.at('values');
  const overInline: { reference: Field; changes: ReturnType<typeof targetedChanges> }[] = [];
  for (const reference of spec.items('valuesFrom')) {
    const [name, key] = [nameAt(reference), reference.text('valuesKey') || 'values.yaml'];
    const found = scope.find(name);
    const holder = found && (await scope.current(found));
    const entry = holder && dataOf(holder).get(key);
    if (!entry && (holder ? reference.isOn('optional') : !isOnCluster(reference, scope.find))) continue;
    if (holder && !entry)
      throw reference.fault(`${labelOf(name)} has no key ${key}. Add it, or name another with valuesKey.`);
    const legible = entry && withoutEncrypted(entry.text);
    if (reference.text('targetPath')) {
      const text = legible === undefined || isSealed(legible) ? unknownValue(key) : legible;
      const changes = targetedChanges(reference, text, inline);
      // It takes its turn in the list, unless it changes the inline values, which come last.
      if (changes.some(({ path }) => inline.has(...keysAboveList(path)))) overInline.push({ reference, changes });
      else documents.push(assignedValues(changes, documents, reference));
    } else if (!entry || isSealed(legible ?? '')) unknownValues.push(labelOf(name));
    else documents.push(textValues(entry.text, entry.field, scope.files, holder.owner.fileOfKey?.(key)));
  }
  const given = spec.has('values') || !isEditable(documents) ? [...documents, inlineValues(inline)] : documents;
  for (const { reference, changes } of overInline) given.push(assignedValues(changes, given, reference));
  return { given, unknownValues };
}
