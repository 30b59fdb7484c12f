import { formatOutcome } from '../../src/report/print.ts';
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

/** A finished run in a folder that holds `files`, with its counts taken from the findings. */
export function outcome({ files, summary, findings = [], placements = [], failures = [], ...own } = {}) {
  const count = (level) => findings.filter((one) => one.level === level).length;
  return {
    version: 1,
    cwd: project({ 'chart/values.yaml': VALUES, ...files }).dir,
    failOn: 'error',
    profiles: ['arm64'],
    sources: [{ name: 'chart', checked: true }],
    rules: [],
    coverage: [],
    images: [],
    leftOut: {},
    notes: [],
    ignored: [],
    preexisting: [],
    findings,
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

export const print = (format, parts, color = false) => formatOutcome(outcome(parts), format, { color });
