// A file that several sources read is changed only if that harms none of them.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { retry, tryTexts } from '../../fix/verify/trial.ts';
import type { Release, Source } from '../../model/release.ts';
import { localPathOf, peekAtMetadata } from '../../render/helm/metadata.ts';
import { inputsOf } from '../../render/kustomize/inputs.ts';
import { scenariosOf } from '../../sources/kinds/scenarios.ts';
import { openSource } from '../../sources/open.ts';
import { walk } from '../../sources/search/walk.ts';
import { once } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { Files, type Texts } from '../../support/files.ts';
import { realPath } from '../../support/paths.ts';
import { type RunContext, withSource } from '../run/context.ts';
import type { Objection } from './plan.ts';

/** The files that a fix may change, of those that a release reads. */
function filesOf(release: Release): (string | undefined)[] {
  if (release.kind === 'manifest') return [release.file, ...(release.others ?? [])].map((file) => file.path);
  if (release.kind === 'kustomization') return [...inputsOf(release).local];
  const own = release.chart.charts.flatMap(({ files }) => [...files.values()].flatMap((file) => file.path ?? []));
  const defaults = own
    .filter((file) => path.basename(file) === 'Chart.yaml')
    .map((file) => path.resolve(file, '../values.yaml'));
  return [...own, ...defaults, ...release.given.flatMap(({ layers }) => layers().map(({ at }) => at?.file))];
}

function hasLocalParts(chart: string, files: Files): boolean {
  return (
    existsSync(path.join(chart, 'charts')) || (peekAtMetadata(chart, files)?.dependencies.some(localPathOf) ?? false)
  );
}

/** A source that is broken already cannot be harmed, and must not hold up the others. */
function unlessBroken<Result>(attempt: Promise<Result>): Promise<Result | undefined> {
  return attempt.catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

/** The sources of a run, and the repository's other charts and kustomizations that may build on them. */
export class Neighbours {
  readonly #sources: Source[];
  readonly #run: RunContext;

  constructor(sources: Source[], run: RunContext) {
    this.#sources = sources;
    this.#run = run;
  }

  readonly #unnamed = once(async (): Promise<Source[]> => {
    const settings = { ...this.#run.settings, helm: { valueFiles: [], set: [], setString: [] } };
    const named = new Set(this.#sources.map((source) => source.path));
    const shareable = this.#sources.filter(({ kind }) => kind !== 'manifest');
    const found = uniq(shareable.map(({ root }) => root)).map(async (root) => {
      const files = new Files(root, settings);
      return (await walk(root, files, settings)).flatMap(({ kind, path: folder }) => {
        const mayBuildOn = kind === 'kustomization' || (kind === 'chart' && hasLocalParts(folder, files));
        if (!mayBuildOn || named.has(folder)) return [];
        const candidate = { kind, path: folder, root };
        return (
          orNothing(() => ({ ...candidate, name: files.name(folder), scenarios: scenariosOf(candidate, settings) })) ??
          []
        );
      });
    });
    return (await Promise.all(found)).flat();
  });

  readonly #filesOf = memoize(async (source: Source): Promise<Set<string>> => {
    const reading = openSource(source, this.#run.settings).then(({ releases }) =>
      releases.flatMap((release) => orNothing(() => filesOf(release)) ?? []),
    );
    const given = source.scenarios.flatMap(({ valueFiles }) => valueFiles);
    const own = source.kind === 'chart' ? given : [];
    return new Set(
      uniq([...own, ...((await unlessBroken(reading)) ?? [])]).flatMap((file) => (file ? realPath(file) : [])),
    );
  });

  /** Whether the source reads a file that differs between the two states. */
  async isTouched(source: Source, before: Texts, after: Texts): Promise<boolean> {
    const changed = [...after.keys()].filter((file) => after.get(file) !== before.get(file));
    if (changed.length === 0) return false;
    const read = await this.#filesOf(source);
    return changed.some((file) => read.has(realPath(file)));
  }

  objectionsTo(source: Source): Objection {
    return async (before, after, intent) => {
      for (const other of [...this.#sources, ...(await this.#unnamed())]) {
        // What carries a release's values to its controller changes with them.
        if (
          source.declared &&
          (other.declared ? !other.name.startsWith(source.name.split('/', 1).join()) : other.kind !== 'chart')
        )
          continue;
        if (other === source || !(await this.isTouched(other, before, after))) continue;
        const trying = withSource(other, this.#run, async (open, context) =>
          tryTexts(await retry(open, before, context), after, intent, context),
        );
        const [regression] = (await unlessBroken(trying))?.regressions ?? [];
        if (regression) return `${other.name} reads the same file, and there ${regression.reason}`;
      }
      return undefined;
    };
  }
}
