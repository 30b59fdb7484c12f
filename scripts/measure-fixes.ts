// The share of taint errors that get a verified fix. Usage: tsx scripts/measure-fixes.ts FOLDER_OF_CHARTS...
// Run `npm run bundle` first. Each chart's dependencies must be in its charts/ folder.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Report } from '../src/api.ts';
import { runProgram } from '../src/support/process.ts';

const CLI = path.join(import.meta.dirname, '../dist/cli.js');
const CLUSTER = ['--arch=amd64', '--taint=dedicated=infra:NoSchedule'];

function chartsIn(folder: string): string[] {
  const charts = readdirSync(folder).map((name) => path.resolve(folder, name));
  return charts.filter((chart) => existsSync(path.join(chart, 'Chart.yaml')));
}

const total = { charts: 0, unchecked: 0, affected: 0, errors: 0, fixed: 0 };
for (const chart of process.argv.slice(2).flatMap(chartsIn)) {
  const args = [CLI, chart, ...CLUSTER, '--offline', '--no-cache', '--format=json'];
  const { stdout, stderr } = await runProgram(process.execPath, args, { cwd: path.dirname(chart) });
  const report = stdout.length > 0 ? (JSON.parse(stdout.toString()) as Report) : undefined;
  total.charts++;
  if (!report || report.failures.length > 0) {
    total.unchecked++;
    console.log(`unchecked\t${path.basename(chart)}\t${stderr.split('\n')[0]}`);
  }
  const findings = report?.findings ?? [];
  const errors = findings.filter(({ rule, level }) => rule === 'untolerated-taint' && level === 'error');
  total.affected += Number(errors.length > 0);
  total.errors += errors.length;
  total.fixed += errors.filter(({ fix }) => fix).length;
  for (const { source, object, message } of errors.filter(({ fix }) => !fix)) {
    const lacksKnob = findings.some(
      (other) => other.rule === 'no-placement-knob' && other.object?.name === object?.name,
    );
    console.log(`no fix\t${source}\t${object?.name}\t${lacksKnob ? 'no knob' : /^No fix.*/m.exec(message)?.[0]}`);
  }
}
console.log(`${total.charts} charts, ${total.unchecked} not fully checked, ${total.affected} with taint errors`);
console.log(
  `${total.fixed} of ${total.errors} taint errors have a verified fix (${((100 * total.fixed) / total.errors).toFixed(1)}%)`,
);
