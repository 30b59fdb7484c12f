import { asMapping, asText, type KeyPath, valueAt } from '../../../support/data.ts';
import type { UncheckedError } from '../../../support/errors.ts';
import { mergeValues } from '../../../support/keys.ts';
import { parseYaml } from '../../../support/yaml/parse.ts';
import { Field } from '../../declared/field.ts';
import { orUnchecked, type ReleaseKind, type Scope } from '../../declared/kind.ts';
import { kindOf, parametersOf } from './generators.ts';
import { APPLICATION_SET } from './shapes.ts';
import { filledWith } from './templating.ts';

async function applicationsOf(generator: Field, set: Field, scope: Scope): Promise<Field[]> {
  const sets = await parametersOf(generator, scope);
  if (sets.length === 0 && kindOf(generator) !== 'list')
    throw generator.unchecked(
      `its ${kindOf(generator)} generator yields no Application here`,
      'Check its paths and selectors against this checkout, and against `argo` in the profiles.',
    );
  const [template, own] = [set.at('spec', 'template'), generator.at(kindOf(generator), 'template')];
  const filled = await filledWith(sets, template.withValue(mergeValues(template.value, own.value ?? {})), scope);
  const patch = set.at('spec', 'templatePatch');
  const patches = await filledWith(sets, patch, scope);
  return filled.map((plain, index) => {
    const changes = asMapping(parseYaml(asText(patches[index]), patch.location(), scope.files.limits));
    const object = asMapping(mergeValues(plain, changes));
    const name = asText(valueAt(object, ['metadata', 'name']));
    // What the patch sets is written in no place that could be edited as YAML.
    const writers = (keys: KeyPath) =>
      keys.length > 0 && typeof (valueAt(changes, keys) ?? {}) !== 'object'
        ? []
        : [template, own].flatMap((field) => field.at(...keys).writers());
    return new Field({
      reference: { ...set.owner.reference, kind: 'Application', name },
      object,
      writers,
      standIn: set.location(),
    });
  });
}

export const applicationSet: ReleaseKind = {
  group: 'argoproj.io',
  kind: 'ApplicationSet',
  shape: APPLICATION_SET,
  async generate(declared, scope) {
    const objects: Field[] = [];
    const unchecked: UncheckedError[] = [];
    for (const generator of declared.items('spec', 'generators')) {
      const parts = await orUnchecked(async () => {
        objects.push(...(await applicationsOf(generator, declared, scope)));
        return { releases: [] };
      }, generator);
      unchecked.push(...(parts.unchecked ?? []));
    }
    return { objects, unchecked };
  },
};
