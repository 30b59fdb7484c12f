import { differenceBy } from 'es-toolkit';
import type { Capacity, Change, Failure, IgnoredFinding, Level, Note } from '../../model/api.ts';
import { wasRendered } from '../../model/checked.ts';
import { compareLevels, exitCodeOf } from '../../model/levels.ts';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { DetailedFinding, Outcome } from '../../report/types.ts';
import { compareText } from '../../support/data.ts';
import { declarationNotes, distinctImages } from './image-status.ts';
import { oncePerSource } from './once-per-source.ts';
import type { SourceResult } from './result.ts';

export interface Results {
  sources: SourceResult[];
  /** Set once they have been compared with a base. */
  preexisting?: DetailedFinding[];
}

/** What a step of the run has to say that belongs to no source's result. */
export interface Remarks {
  failures?: Failure[];
  notes?: Note[];
  changes?: Change[];
  capacity?: Capacity[];
}

interface Selected extends Remarks {
  /** With --changed: those that were left out, unless their cluster had news for them. */
  unchanged?: Source[];
}

function worstFirst(a: DetailedFinding, b: DetailedFinding): number {
  return (
    compareLevels(a.level, b.level) ||
    compareText(a.source, b.source) ||
    compareText(a.location?.file ?? '', b.location?.file ?? '') ||
    (a.location?.line ?? 0) - (b.location?.line ?? 0)
  );
}

export function requiredImagesFailure(source: string, missing: string[]): Failure[] {
  if (missing.length === 0) return [];
  const remedy = 'Log in to the registry, or add the platforms to the image lock.';
  return [{ source, message: `Images are required, but these are unverified: ${missing.join(', ')}. ${remedy}` }];
}

function failureIfUnverified({ name, unverifiedImages }: SourceResult): Failure[] {
  const missing = unverifiedImages.filter(({ ignored }) => !ignored).map(({ reference }) => reference);
  return requiredImagesFailure(name, missing);
}

function unusedIgnores(sources: SourceResult[], unchanged: number | undefined, { ignores, shard }: Settings): Note[] {
  // A source that was left out may be the one that uses an entry.
  if (unchanged || (shard && shard.count > 1)) return [];
  const used = new Set(sources.flatMap(({ usedIgnores }) => usedIgnores));
  return ignores
    .filter((entry) => !used.has(JSON.stringify(entry)))
    .map(({ reason, location }) => ({
      message: `Unused ignore: it matched no finding of this run (${reason}).`,
      location,
    }));
}

export function assembleOutcome(
  { sources, preexisting }: Results,
  selected: Selected,
  later: Remarks[],
  settings: Settings,
): Outcome {
  const steps = [selected, ...later];
  const unchanged = selected.unchanged && differenceBy(selected.unchanged, sources, ({ name }) => name).length;
  const capacity = steps.flatMap((step) => step.capacity ?? []);
  const all = sources.flatMap((source) => source.findings).sort(worstFirst);
  const findings = oncePerSource(all.filter(({ reason }) => reason === undefined));
  const failures = [
    ...steps.flatMap((step) => step.failures ?? []),
    ...sources.flatMap((source) => source.failures),
    ...(settings.requireImages ? sources.flatMap(failureIfUnverified) : []),
  ];
  const images = distinctImages(sources.flatMap((source) => [...source.images, ...source.spawnedImages]));
  const inContainers = distinctImages(sources.flatMap((source) => source.images));
  const requires = sources.flatMap((source) => source.requires);
  const count = (level: Level) => findings.filter((finding) => finding.level === level).length;
  return {
    version: 1,
    profiles: settings.profiles.map(({ name }) => name),
    sources: sources.map(({ name, checked, profiles }) => ({
      name,
      checked: wasRendered(checked),
      gaps: checked.gaps.length > 0 ? checked.gaps : undefined,
      upgrade: checked.upgrade,
      profiles: profiles?.length === settings.profiles.length ? undefined : profiles,
    })),
    findings,
    placements: sources.flatMap((source) => source.placements),
    coverage: sources.flatMap((source) => source.coverage),
    images,
    failures,
    notes: [
      ...settings.notes,
      ...steps.flatMap((step) => step.notes ?? []),
      ...sources.flatMap((source) => source.notes),
      ...declarationNotes(images),
      ...unusedIgnores(sources, unchanged, settings),
    ],
    ignored: all.filter((finding): finding is typeof finding & IgnoredFinding => finding.reason !== undefined),
    changes: preexisting && steps.flatMap((step) => step.changes ?? []),
    capacity: capacity.length > 0 ? capacity : undefined,
    requires: requires.length > 0 ? requires : undefined,
    summary: {
      errors: count('error'),
      warnings: count('warning'),
      notices: count('notice'),
      workloads: sources.reduce((sum, source) => sum + source.workloads, 0),
      images: inContainers.length,
      unverifiedImages: inContainers.filter(({ origin }) => origin === 'unknown').length,
      preexisting: preexisting?.length ?? 0,
      unchanged,
      exitCode: exitCodeOf(findings, failures, settings.failOn),
    },
    preexisting: preexisting ?? [],
    cwd: settings.cwd,
    rules: settings.rules,
    failOn: settings.failOn,
  };
}
