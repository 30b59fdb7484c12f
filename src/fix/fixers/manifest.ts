import { getOrSet } from '../../support/data.ts';
import { documentOf, type YamlPlace } from '../../support/yaml/place.ts';
import { changeAt } from '../proposals/edits.ts';
import { objectChanges } from '../proposals/object-changes.ts';
import { attemptsAt, proposalFrom } from '../proposals/proposal.ts';
import type { Fixer } from '../proposals/types.ts';

/** Changes the object where a manifest spells it out. */
export const manifestFixer: Fixer = () => {
  // The items of a List share a document, which is parsed once.
  const documents = new Map<string, YamlPlace>();
  return (violation) => {
    const { rendering, resource } = violation;
    if (rendering?.release.kind !== 'manifest' || !rendering.release.file.path || !resource) return [];
    const { rendered } = resource;
    const file = rendered.file ?? rendering.release.file;
    const top = getOrSet(documents, `${file.path}:${rendered.line}`, () => documentOf(file, rendered));
    return attemptsAt(violation).map((remedies) => {
      const changes = remedies.flatMap((remedy) => objectChanges(remedy, violation));
      const inFile = changes.map((change) => changeAt(top.at(...rendered.pathInDocument), change));
      return proposalFrom(inFile, remedies, violation);
    });
  };
};
