import { create } from 'tar';
import { chartFiles, pod as template } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { chartYaml, project } from '../../support/project.js';

export const ARM = { pools: [{ name: 'arm', arch: 'arm64', nodes: 3, allocatable: { cpu: '4', memory: '8Gi' } }] };
export const TAINTED = { pools: [{ name: 'system', arch: 'amd64', taints: ['team=a:NoSchedule'] }] };

/** A Pod whose spec, on line 4, holds `lines` and one container unless they bring their own. */
export const pod = (lines, name = 'web') => template(name, lines.replace(/^(?=.)/gm, '  '));

/** The bytes of a packaged chart with these files. */
export function packaged(name, files) {
  const { dir } = project(chartFiles(name, { name, files }));
  return create({ cwd: dir, gzip: true, sync: true }, [name]).read();
}

/** Checks `files`, and spells each place as `file: the line's text`. */
export async function placesIn(files, { rule = 'arch-mismatch', cluster = ARM, ...options } = {}) {
  // A notice is traced as an error is, and no renders go into a fix for it.
  const profile = { ...cluster, rules: { [rule]: 'notice' } };
  const folder = project({ 'chart/Chart.yaml': chartYaml(), 'cluster.yaml': profile, ...files });
  const defaults = { paths: ['chart'], profiles: ['cluster.yaml'], offline: true, cache: false, explore: false };
  const report = await check({ cwd: folder.dir, ...defaults, ...options });
  expect(report.failures).toEqual([]);
  const spell = (place) => (place?.line ? `${place.file}: ${folder.lineAt(place).trim()}` : place?.file);
  return report.findings
    .filter((finding) => finding.rule === rule)
    .map(({ location, related }) => [location, ...related].map(spell));
}
