// The share of taint errors that get a verified fix. Usage: tsx scripts/measure-fixes.ts FOLDER_OF_CHARTS...
// Run `npm run bundle` first. Each chart's dependencies must be in its charts/ folder.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type * as Library from '../src/index.ts';

const { check } = (await import(new URL('../dist/index.js', import.meta.url).href)) as typeof Library;
const OPTIONS = { arches: ['amd64'], taints: ['dedicated=infra:NoSchedule'], offline: true, cache: false };

function chartsIn(folder: string): string[] {
  const charts = readdirSync(folder).map((name) => path.resolve(folder, name));
  return charts.filter((chart) => existsSync(path.join(chart, 'Chart.yaml')));
}

const total = { charts: 0, unchecked: 0, affected: 0, errors: 0, fixed: 0 };
for (const chart of process.argv.slice(2).flatMap(chartsIn)) {
  const { findings, failures } = await check({ ...OPTIONS, cwd: path.dirname(chart), paths: [chart] });
  console.error(`${++total.charts} ${path.basename(chart)}`);
  total.unchecked += Number(failures.length > 0);
  for (const { source, message } of failures) console.log(`unchecked\t${source}\t${message.split('\n')[0]}`);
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
