import { YAMLException } from 'js-yaml';
import type { Location } from '../api.ts';
import { DEFAULT_LIMITS, howToRaise, type Limits, MIB } from '../settings/limits.ts';
import { expand } from './yaml/expand.ts';
import { readQuickly } from './yaml/quick.ts';
import { faultAt, parseYamlTree } from './yaml/tree.ts';

export { lineOfPath, parseYamlTree, type YamlDocument } from './yaml/tree.ts';

export type YamlReader = (text: string, origin?: Location) => unknown;

/** A `parseYaml` for the documents of one stream, which share one allowance for aliases. */
export function createYamlReader(limits: Limits): YamlReader {
  const tooDeep = () => `This YAML nests more than ${limits['yaml-depth']} deep. ${howToRaise('yaml-depth', limits)}`;
  const tooLarge = () =>
    `The YAML aliases here expand to more than ${limits['alias-mib']} MiB. ${howToRaise('alias-mib', limits)}`;
  let aliased = 0;

  const readThroughTree: YamlReader = (text, origin) => {
    const { tree, lineAt } = parseYamlTree(text, origin);
    return expand(tree.contents, {
      alias(offset, size) {
        if (size === undefined)
          throw faultAt('This alias has no anchor before it. Add one, or quote the value.', lineAt(offset), origin);
        aliased += size;
        if (aliased > limits['alias-mib'] * MIB) throw faultAt(tooLarge(), lineAt(offset), origin);
      },
      depth(offset, depth) {
        if (depth > limits['yaml-depth']) throw faultAt(tooDeep(), lineAt(offset), origin);
      },
    });
  };

  return (text, origin) => {
    try {
      const [first = null, ...others] = readQuickly(text, limits['yaml-depth']);
      if (others.every((document) => document === null)) return first;
    } catch (error) {
      if (error instanceof YAMLException && error.reason.includes('maxDepth'))
        throw faultAt(tooDeep(), (error.mark?.line ?? 0) + 1, origin);
    }
    return readThroughTree(text, origin);
  };
}

/** The value of one document, as Kubernetes reads it. `origin` is where the text starts, for errors. */
export function parseYaml(text: string, origin?: Location, limits: Limits = DEFAULT_LIMITS): unknown {
  return createYamlReader(limits)(text, origin);
}
