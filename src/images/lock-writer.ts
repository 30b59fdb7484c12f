import { Alias, type Document, isMap, isNode, type Node, parseDocument, Scalar, visit, YAMLMap } from 'yaml';
import { formatPlatform } from '../model/platform.ts';
import { compareText } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import type { RegistryListing } from './remote.ts';

const NEW_LOCK = `# The platforms of each image, for arch-lint. "arch-lint lock" refreshes the entries that say "resolved".
version: 1
`;

/** By key, as the file spells it. */
export interface LockChanges {
  resolved: Map<string, RegistryListing>;
  removed: string[];
}

function imagesOf(document: Document): YAMLMap {
  const existing = document.get('images', true);
  if (isMap(existing)) return existing;
  const images = new YAMLMap();
  if (isNode(existing)) images.commentBefore = existing.commentBefore ?? existing.comment;
  document.set('images', images);
  return images;
}

/** Sets field by field, so that comments inside an entry stay. */
function record(document: Document, images: YAMLMap, key: string, listing: RegistryListing): void {
  if (!isMap(images.get(key, true))) images.set(new Scalar(key), new YAMLMap());
  const { platforms, user, digest, kind } = listing;
  const fields = { platforms: platforms.map(formatPlatform), user, digest, resolved: kind };
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined) {
      images.deleteIn([key, field]);
      continue;
    }
    const earlier = images.getIn([key, field], true);
    const node = document.createNode(value, { flow: true });
    if (isNode(earlier)) Object.assign(node, { comment: earlier.comment, commentBefore: earlier.commentBefore });
    images.setIn([key, field], node);
  }
}

/** Runs `edit` with aliases standing for their nodes, then puts each anchor before its aliases again. */
function keepingAliasesValid(document: Document, edit: () => void): void {
  const targets = new Map<Alias, Node | undefined>();
  visit(document, { Alias: (_, alias) => void targets.set(alias, alias.resolve(document)) });
  edit();
  const placed = new Set<Node>();
  visit(document, {
    Alias(_, alias) {
      const target = targets.get(alias);
      return target && !placed.has(target) ? target : undefined;
    },
    Value(_, node) {
      if (node.anchor && placed.has(node)) return new Alias(node.anchor);
      placed.add(node);
      return undefined;
    },
  });
}

/** The lock's text with the changes made and its entries sorted. Comments move with their entries. */
export function editLock(text: string | undefined, file: string, { resolved, removed }: LockChanges): string {
  const document: Document = parseDocument(text?.trim() ? text : NEW_LOCK, { compat: 'yaml-1.1' });
  const [fault] = document.errors;
  if (fault) {
    const cause =
      fault.code === 'DUPLICATE_KEY' ? 'This key appears twice. Remove one.' : 'This is not plain YAML. Simplify it.';
    throw new InputError(cause, { file, line: fault.linePos?.[0].line });
  }
  if (!isMap(document.contents)) document.contents = document.createNode({ version: 1 });
  const images = imagesOf(document);
  images.flow = false;

  // The parser gives the comment above the first entry to the map.
  const firstKey = images.items[0]?.key;
  if (isNode(firstKey) && images.commentBefore) {
    firstKey.commentBefore = images.commentBefore;
    images.commentBefore = undefined;
  }
  keepingAliasesValid(document, () => {
    for (const key of removed) images.delete(key);
    for (const [key, listing] of resolved) record(document, images, key, listing);
    images.items.sort((a, b) => compareText(String(a.key), String(b.key)));
  });
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text?.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}
