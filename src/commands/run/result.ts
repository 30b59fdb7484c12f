import { uniq } from 'es-toolkit';
import { identityFinder } from '../../analysis/identity.ts';
import { IGNORE_ANNOTATION, rulesIgnoredBy } from '../../analysis/policy/ignore.ts';
import { unknownNotes } from '../../analysis/facts/unknown.ts';
import { deletedWith } from '../../analysis/upgrade/match.ts';
import { type Analysis, type Explained, isDeclared, objectsOf, workloadsIn } from '../../model/analysis.ts';
import type { Failure, ImageStatus, Note, Placement, RequiredApis } from '../../model/api.ts';
import { type Checked, notChecked } from '../../model/checked.ts';
import type { Footprint } from '../../model/cluster.ts';
import { TAGGED } from '../../model/image.ts';
import { objectName } from '../../model/object.ts';
import type { Settings } from '../../model/settings.ts';
import { allImagesOf } from '../../model/workload.ts';
import { mergeFindings } from '../../report/findings.ts';
import { Gate } from '../../report/gate/gate.ts';
import { screen } from '../../report/gate/screen.ts';
import type { DetailedCoverage, DetailedFinding } from '../../report/types.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { formatLocation } from '../../support/errors.ts';
import { matchesPattern } from '../../support/words.ts';
import { declaredImagesOf, statusesOf } from './image-status.ts';

/** All that a report needs of one source. Plain JSON that has passed the gate, so it can be printed and cached. */
export interface SourceResult {
  name: string;
  /** Unlike a finding, a gap stays when the base has it too. */
  checked: Checked;
  /** Those that it was checked on. Absent if it could not be opened. */
  profiles?: string[];
  /** Those that rendered. */
  scenarios: string[];
  findings: DetailedFinding[];
  /** `identity` pairs a workload with itself at the base. */
  placements: (Placement & { identity: string })[];
  coverage: DetailedCoverage[];
  /** For a release of a GitOps cluster. They hold only names, labels and amounts. */
  footprints: Footprint[];
  /** The claims, CRDs and namespaces that a release's controller deletes along with it. */
  holdsData: string[];
  requires: RequiredApis[];
  failures: Failure[];
  notes: Note[];
  /** Each once, however many scenarios render it. */
  workloads: number;
  images: ImageStatus[];
  /** Those of the pods and sidecars that operators create. */
  spawnedImages: ImageStatus[];
  /** Those whose platforms are unknown, and whether that is accepted: by an ignore, or since only exploring found it. */
  unverifiedImages: { reference: string; ignored: boolean }[];
  /** The config's ignores that hid something, as JSON. */
  usedIgnores: string[];
}

function unusedAnnotations({ source, renderings, violations }: Analysis): Note[] {
  const byObject = groupBy(violations, ({ resource }) => resource && objectName(resource.rendered.reference));
  return renderings.filter(isDeclared).flatMap(({ resources }) =>
    resources.flatMap((resource) => {
      const object = objectName(resource.rendered.reference);
      return rulesIgnoredBy(resource)
        .filter((pattern) => !byObject.get(object)?.some(({ rule }) => matchesPattern(pattern, rule)))
        .map((rule) => ({
          source: source.name,
          message: `Unused ignore: ${object} names ${rule} in ${IGNORE_ANNOTATION}, but has no such finding.`,
        }));
    }),
  );
}

function skippedSchemas({ source, renderings }: Analysis): Note[] {
  return renderings.flatMap(({ release }) => {
    const [first] = release.kind === 'chart' ? release.chart.outsideSchemas : [];
    if (!first) return [];
    const cause = `${formatLocation(first)} refers to ${first.address}, which is never loaded`;
    return { source: source.name, message: `Its values were not checked against any schema: ${cause}.` };
  });
}

function uncomparedUpgrade({ source, checked: { upgrade } }: Analysis): Note[] {
  if (!upgrade || upgrade.compared) return [];
  return [{ source: source.name, message: `The upgrade from ${upgrade.from} was not compared: ${upgrade.reason}` }];
}

function skippedCel({ source, celKinds }: Analysis): Note[] {
  if (celKinds.length === 0) return [];
  return [
    { source: source.name, message: `The CEL rules in the CRDs of these kinds were not run: ${celKinds.join(', ')}.` },
  ];
}

function coverageOf({ source, podTemplates }: Analysis): DetailedCoverage[] {
  return podTemplates.map(({ file, rendering, hidden, placementValues }) => ({
    source: source.name,
    file: file.path ? source.files.name(file.path) : `${source.name}/${file.name}`,
    scenario: rendering?.release.scenario,
    values: rendering?.release.variant?.values,
    upgrade: rendering?.release.variant?.upgrade,
    placementValues,
    isWhole: hidden.length === 0,
  }));
}

const HOLDS_DATA = /^(?:PersistentVolumeClaim|CustomResourceDefinition|Namespace)$/;

function dataHeldBy({ renderings }: Analysis): string[] {
  const deleted = renderings.flatMap((rendering) => {
    const holders = objectsOf(rendering).filter(({ reference }) => HOLDS_DATA.test(reference.kind));
    return rendering.release.controller ? deletedWith(rendering.release, holders) : [];
  });
  return uniq(deleted.map(({ reference }) => objectName(reference)));
}

export function resultOf(explained: Analysis<Explained>, settings: Settings): SourceResult {
  const { profiles, explore } = settings;
  const gate = Gate.of(explained, settings);
  const analysis = screen(explained, gate);
  const { source, renderings, violations, placements, failures, notes } = analysis;
  const identify = identityFinder(source);
  const workloads = workloadsIn(renderings.filter(isDeclared));
  const images = workloadsIn(renderings).flatMap((workload) => workload.images);
  const spawned = workloadsIn(renderings).flatMap((workload) => workload.spawned.map(({ image }) => image));
  const required = (explore.level === 'error' ? workloadsIn(renderings) : workloads).flatMap(allImagesOf);
  const accepted = new Set(violations.filter(({ ignored }) => ignored).map(({ image }) => image));
  // An operator may complete a name that has no tag, so that is no image to insist on.
  const wanted = [...images, ...spawned.filter(({ reference }) => TAGGED.test(reference))];
  const unverified = uniq(wanted.filter(({ status }) => status !== 'known').map(({ reference }) => reference));
  return {
    name: source.name,
    checked: analysis.checked,
    profiles: profiles.map(({ name }) => name),
    scenarios: uniq(renderings.filter(isDeclared).map(({ release }) => release.scenario)),
    findings: mergeFindings(analysis, identify),
    placements: placements.map(({ profile, rendering, resource, workload, pools, replicas, verdict }) => ({
      profile,
      source: source.name,
      scenario: rendering.release.scenario,
      object: resource.rendered.reference,
      part: workload.part,
      pools,
      replicas,
      verdict,
      declaredImages: declaredImagesOf(workload, verdict),
      identity: identify(rendering, resource),
    })),
    coverage: coverageOf(analysis).map((one) => ({ ...one, values: gate.data(one.values) })),
    footprints: analysis.footprints,
    holdsData: dataHeldBy(analysis),
    requires: analysis.requires.map((own) => ({ source: source.name, ...own, apis: gate.data(own.apis) })),
    failures: distinct(failures),
    notes: distinct([
      ...notes,
      ...skippedSchemas(analysis),
      ...skippedCel(analysis),
      ...unknownNotes(analysis),
      ...uncomparedUpgrade(analysis),
      ...unusedAnnotations(analysis),
    ]),
    workloads: distinct(workloads, ({ kind, namespace, name, part }) => [kind, namespace, name, part]).length,
    images: statusesOf(images),
    spawnedImages: statusesOf(spawned),
    unverifiedImages: unverified.map((reference) => ({
      reference,
      ignored: accepted.has(reference) || !required.some((image) => image.reference === reference),
    })),
    usedIgnores: uniq(
      violations.flatMap(({ ignored }) => ignored?.entries.map((entry) => JSON.stringify(entry)) ?? []),
    ),
  };
}

/** The result of a source that could not be opened. */
export function failedResult(failure: Failure): SourceResult {
  const nothing = {
    scenarios: [],
    findings: [],
    placements: [],
    coverage: [],
    footprints: [],
    holdsData: [],
    requires: [],
    notes: [],
    usedIgnores: [],
  };
  const noImages = { images: [], spawnedImages: [], unverifiedImages: [] };
  return {
    ...nothing,
    ...noImages,
    name: failure.source,
    checked: { gaps: [notChecked(failure.message)], templates: [] },
    failures: [failure],
    workloads: 0,
  };
}
