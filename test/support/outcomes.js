import { shownEdits } from '../../src/report/gate/edits.ts';
import { Gate } from '../../src/report/gate/gate.ts';
import { formatOutcome } from '../../src/report/print.ts';
import { Files } from '../../src/support/files.ts';
import { DEFAULT_LIMITS } from '../../src/support/limits.ts';
import { project } from './project.js';

export const VALUES = 'replicas: 1\nnodeSelector:\n  kubernetes.io/arch: amd64\ntolerations: []\n';

export const object = (name = 'web', more) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  namespace: 'default',
  name,
  ...more,
});

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function finding({ name = 'web', ...own } = {}) {
  return {
    rule: 'arch-mismatch',
    level: 'error',
    profile: 'arm64',
    source: 'chart',
    scenarios: ['default'],
    object: object(name),
    message: `Deployment ${name} stays Pending\nthe pod selects amd64`,
    location: { file: 'chart/values.yaml', line: 3 },
    related: [],
    fingerprint: `print-${name}`,
    cause: name,
    ...own,
  };
}

export function placement({ name = 'web', ...own } = {}) {
  const where = { profile: 'arm64', source: 'chart', scenario: 'default' };
  return { ...where, object: object(name), pools: [], verdict: 'fits', ...own };
}

export const fix = (...edits) => ({
  description: 'Drop the pin',
  safe: true,
  edits: edits.map((edit) => ({ file: 'chart/values.yaml', endLine: edit.line, ...edit })),
});

/** The gate of a source in `cwd` that renders nothing, and whose chart has one file: chart/values.yaml. */
export function gateIn(cwd) {
  const own = new Map([['values.yaml', { path: `${cwd}/chart/values.yaml`, text: () => '' }]]);
  const release = { kind: 'chart', chart: { charts: [{ files: own }] }, given: [], set: [], setString: [] };
  const files = new Files(cwd, { cwd, limits: DEFAULT_LIMITS });
  return Gate.of({ source: { files, scenarios: [], releases: [release] }, renderings: [] }, {});
}

const screened = (one, gate) => ({
  ...one,
  excerpt: one.location?.line && gate.linesOf(one.location.file)[one.location.line - 1],
  fix: one.fix && { ...one.fix, edits: shownEdits(one.fix.edits, gate) },
});

/** A finished run in a folder that holds `files`, with its counts taken from the findings. */
export function outcome({ files, summary, findings = [], placements = [], failures = [], ...own } = {}) {
  const count = (level) => findings.filter((one) => one.level === level).length;
  const cwd = project({ 'chart/values.yaml': VALUES, ...files }).dir;
  const gate = gateIn(cwd);
  return {
    version: 1,
    cwd,
    failOn: 'error',
    profiles: ['arm64'],
    sources: [{ name: 'chart', checked: true }],
    rules: [],
    coverage: [],
    images: [],
    notes: [],
    ignored: [],
    preexisting: [],
    findings: findings.map((one) => screened(one, gate)),
    placements,
    failures,
    summary: {
      errors: count('error'),
      warnings: count('warning'),
      notices: count('notice'),
      workloads: placements.length,
      images: 1,
      unverifiedImages: 0,
      preexisting: 0,
      exitCode: failures.length > 0 ? 2 : Math.min(count('error'), 1),
      ...summary,
    },
    ...own,
  };
}

export const print = (format, parts, options = {}) =>
  formatOutcome(outcome(parts), format, { color: false, ...options });
