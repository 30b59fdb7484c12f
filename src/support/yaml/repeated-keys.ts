import { isScalar, visit } from 'yaml';
import { InputError } from '../errors.ts';
import type { YamlSyntax } from './tree.ts';

/** A merge can leave a key twice in a user's file, and the later would win silently. */
export function refuseRepeatedKeys({ tree, lineAt }: YamlSyntax, file: string): void {
  visit(tree, {
    Map(_, { items }) {
      const lines = new Map<string, number>();
      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value !== 'string' || !key.range) continue;
        const [earlier, line] = [lines.get(key.value), lineAt(key.range[0])];
        if (earlier !== undefined) {
          throw new InputError(`"${key.value}" is already set on line ${earlier}. Keep one of the two.`, {
            file,
            line,
          });
        }
        lines.set(key.value, line);
      }
    },
  });
}
