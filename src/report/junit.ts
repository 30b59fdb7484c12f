import { uniq } from 'es-toolkit';
import type { Finding, Placement } from '../model/api.ts';
import { failsRun } from '../model/levels.ts';
import { objectName } from '../model/object.ts';
import { groupBy } from '../support/data.ts';
import { formatLocation } from '../support/errors.ts';
import { firstLine } from '../support/words.ts';
import { coverageLine, podsLeftOut } from './coverage.ts';
import { xmlText } from './escape.ts';
import type { Outcome } from './types.ts';
import { AS_DECLARED } from './verdicts.ts';
import { placedMessage } from './wording.ts';

interface TestCase {
  source: string;
  name: string;
  problem?: { tag: 'failure' | 'error' | 'skipped'; type?: string; message: string; text?: string };
  output?: string;
}

type Attributes = Record<string, string | number | undefined>;

/** `content` is XML already. */
function element(tag: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${xmlText(String(value)).replaceAll('\n', '&#10;')}"`);
  return content ? `<${tag}${pairs.join('')}>${content}</${tag}>` : `<${tag}${pairs.join('')}/>`;
}

const onLines = (elements: string[]) => (elements.length > 0 ? `\n${elements.join('\n')}\n` : '');

const skipped = (message: string) => ({ tag: 'skipped', message }) as const;

function caseName({ object, profile }: Finding | Placement): string {
  if (!object) return `files on ${profile}`;
  return `${objectName(object)}${object.namespace ? ` in ${object.namespace}` : ''} on ${profile}`;
}

function describe(findings: Finding[]): string {
  const paragraphs = findings.map(
    ({ level, rule, message, location }) =>
      `${location ? `${formatLocation(location)}: ` : ''}${level}[${rule}]: ${message}`,
  );
  return paragraphs.join('\n\n');
}

/** A case for each object and profile, which fails by the same measure as the run. */
function objectCases({ placements, findings, failOn }: Outcome): TestCase[] {
  const fails = ({ level }: Finding) => failsRun(level, failOn);
  const byCase = groupBy([...placements, ...findings], (item) => JSON.stringify([item.source, caseName(item)]));
  return [...byCase.values()].map((items) => {
    const own = items.filter((item) => 'rule' in item);
    const faults = own.filter(fails);
    const verdicts = uniq(
      items.flatMap((item) =>
        'verdict' in item ? [`verdict: ${item.verdict}${item.declaredImages ? ` ${AS_DECLARED}` : ''}`] : [],
      ),
    );
    const [fault] = faults;
    const isUnknown = items.some((item) => 'verdict' in item && item.verdict === 'unknown');
    const unknown = isUnknown ? skipped('Only the cluster knows where it runs') : undefined;
    return {
      source: items[0].source,
      name: caseName(items[0]),
      problem: fault
        ? { tag: 'failure', type: fault.rule, message: firstLine(fault.message), text: describe(faults) }
        : unknown,
      output: [...verdicts, describe(own.filter((finding) => !fails(finding)))].join('\n').trim(),
    };
  });
}

/** A case for each failure, for each pod that was not checked, and for each source that would otherwise have none. */
function sourceCases({ failures, sources }: Outcome, others: TestCase[]): TestCase[] {
  const covered = new Set([...others, ...failures].map(({ source }) => source));
  return [
    ...failures.map((failure, index): TestCase => {
      const problem = { tag: 'error', message: firstLine(failure.message), text: placedMessage(failure) } as const;
      return { source: failure.source, name: `could not be checked (${index + 1})`, problem };
    }),
    ...sources.flatMap((source) =>
      podsLeftOut(source).map(({ reason }) => ({ source: source.name, name: reason, problem: skipped(reason) })),
    ),
    ...sources.flatMap(({ name: source, upgrade }) =>
      upgrade?.compared === false
        ? { source, name: `the upgrade from ${upgrade.from}`, problem: skipped('not compared') }
        : [],
    ),
    ...sources
      .filter(({ name }) => !covered.has(name))
      .map(({ name: source, checked }) =>
        checked ? { source, name: 'no workloads' } : { source, name: 'not checked', problem: skipped('not checked') },
      ),
  ];
}

function caseElement({ source, name, problem, output }: TestCase): string {
  const children = [
    problem && element(problem.tag, { type: problem.type, message: problem.message }, xmlText(problem.text ?? '')),
    output && element('system-out', {}, xmlText(output)),
  ];
  return element('testcase', { classname: source, name }, children.join(''));
}

function totals(cases: TestCase[]): Attributes {
  const count = (tag: string) => cases.filter(({ problem }) => problem?.tag === tag).length;
  return { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
}

export function formatJunit(outcome: Outcome): string {
  const objects = objectCases(outcome);
  const cases = [...objects, ...sourceCases(outcome, objects)];
  const coverageOf = groupBy(outcome.coverage, ({ source }) => source);
  const suites = [...groupBy(cases, ({ source }) => source)].map(([name, own]) => {
    const value = coverageLine({ coverage: coverageOf.get(name) ?? [] });
    const properties = value ? [element('properties', {}, element('property', { name: 'coverage', value }))] : [];
    return element('testsuite', { name, ...totals(own) }, onLines([...properties, ...own.map(caseElement)]));
  });
  const root = element('testsuites', { name: 'arch-lint', ...totals(cases) }, onLines(suites));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
