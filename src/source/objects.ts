import { isMapping, type Mapping, valueAt } from '../support/data.ts';
import { parseYaml } from '../support/yaml.ts';
import type { RenderedObject } from './types.ts';

/** The Kubernetes objects in a stream of YAML documents. */
export function readObjects(stream: string, defaultNamespace: string, file: string): RenderedObject[] {
  let next = 1;
  return stream.split(/^---.*\n/m).flatMap((text) => {
    const line = next;
    next += text.split('\n').length;
    const object = parseYaml(text, { file, line });
    if (!isMapping(object)) return [];
    const field = (...path: string[]) => (valueAt(object, path) as string | undefined) ?? '';
    const reference = {
      apiVersion: field('apiVersion'),
      kind: field('kind'),
      namespace: field('metadata', 'namespace') || defaultNamespace,
      name: field('metadata', 'name'),
    };
    return { reference, object, text, line, pathInDocument: [], template: /^# Source: (.*)/m.exec(text)?.[1] };
  });
}

/** The object with its body, even if it is of a kind whose body was left unparsed. */
export function wholeObject(rendered: RenderedObject): Mapping {
  return rendered.object;
}
