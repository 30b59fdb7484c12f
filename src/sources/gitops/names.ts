import { groupBy } from '../../support/data.ts';
import { type Declaration, lineageOf } from './declaration.ts';

interface Placed {
  declaration: Declaration;
  cluster: { label: string };
}

/** What may tell namesakes apart, in the order in which it is tried. */
const DISTINCTIONS: ((own: Placed, rivals: Placed[]) => string | undefined)[] = [
  ({ cluster }) => cluster.label,
  ({ declaration }) => declaration.destination,
  ({ declaration }) => declaration.field.file(),
  (own, rivals) => (own === rivals[0] ? '' : `#${rivals.indexOf(own) + 1}`),
];

function plainName({ field }: Declaration): string {
  const { kind, namespace, name } = field.owner.reference;
  return [kind, namespace, name].filter(Boolean).join('/');
}

/** The names under which a report would say that the way to it cannot be followed. */
export function declarersOf({ parent, kind, field }: Declaration): string[] {
  return kind.kind === 'helmfile' ? [`helmfile/${field.file()}`] : lineageOf(parent).map(plainName);
}

/** `KIND/NAMESPACE/NAME`, with as much as tells it from its namesakes. */
export function namesOf(all: Placed[]): Map<Declaration, string> {
  const names = new Map<Declaration, string>();
  const name = (rivals: Placed[], plain: string, words: string[], [distinction, ...rest]: typeof DISTINCTIONS) => {
    if (rivals.length === 1 || !distinction) {
      for (const { declaration } of rivals)
        names.set(declaration, words.length > 0 ? `${plain} (${words.join(', ')})` : plain);
      return;
    }
    const groups = groupBy(rivals, (own) => distinction(own, rivals));
    for (const [word, alike] of groups) name(alike, plain, word && groups.size > 1 ? [...words, word] : words, rest);
  };
  for (const [plain, rivals] of groupBy(all, ({ declaration }) => plainName(declaration)))
    name(rivals, plain, [], DISTINCTIONS);
  return names;
}
