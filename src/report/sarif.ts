import { memoize } from 'es-toolkit';
import type * as Sarif from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import type { Edit, Fix, Level, Location } from '../model/api.ts';
import { compareLevels } from '../model/levels.ts';
import type { Rule } from '../model/rule.ts';
import { groupBy } from '../support/data.ts';
import { coverageLine } from './coverage.ts';
import { jsonText, plainText } from './escape.ts';
import { encodePath, repositoryPath } from './repository-path.ts';
import type { DetailedFinding, Outcome } from './types.ts';
import { placedMessage, shorten } from './wording.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const SARIF_LEVELS = { error: 'error', warning: 'warning', notice: 'note' } as const satisfies Record<Level, string>;

// GitHub refuses a file that passes one of these.
const MOST_RESULTS = 25_000;
const MOST_RELATED = 100;
const LONGEST_DESCRIPTION = 1024;

const LONGEST_MESSAGE = 4096;

/** The upload adds `primaryLocationLineHash` itself, and warns of each result that brings another. */
const FINGERPRINT_KEY = 'archLint/v1';

type UriOf = (file: string) => string;

/** In a SARIF message, brackets make a link and braces a placeholder. */
function message(text: string): Sarif.Message {
  const plain = plainText(shorten(text, LONGEST_MESSAGE));
  return { text: plain.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') || '(no message)' };
}

function descriptor({ id, group, title, description, advice, level }: Rule): Sarif.ReportingDescriptor {
  const summary = title || id;
  const explanation = description.trim() || summary;
  return {
    id,
    shortDescription: { text: shorten(summary, LONGEST_DESCRIPTION) },
    fullDescription: { text: shorten(explanation, LONGEST_DESCRIPTION) },
    help: { text: [explanation, advice].filter(Boolean).join('\n\n') },
    defaultConfiguration: { level: SARIF_LEVELS[level] },
    properties: { tags: [group] },
  };
}

/** GitHub requires a region, so the first line stands for a whole file. */
function place({ file, line = 1 }: Location, uriOf: UriOf): Sarif.Location {
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line, endLine: line } } };
}

function replacement({ line, endLine, text }: Edit): Sarif.Replacement {
  if (endLine < line)
    return {
      deletedRegion: { startLine: line, startColumn: 1, endLine: line, endColumn: 1 },
      insertedContent: { text: `${text}\n` },
    };
  // Without columns a region stops short of its last line break, which a deletion must take along.
  if (text === '') return { deletedRegion: { startLine: line, startColumn: 1, endLine: endLine + 1, endColumn: 1 } };
  return { deletedRegion: { startLine: line, endLine }, insertedContent: { text } };
}

function sarifFix({ description, safe, edits }: Fix, uriOf: UriOf): Sarif.Fix {
  const artifactChanges = [...groupBy(edits, ({ file }) => file)].map(([file, own]) => ({
    artifactLocation: { uri: uriOf(file) },
    replacements: own.map(replacement),
  }));
  return { description: message(safe ? description : `Unsafe: ${description}`), artifactChanges };
}

function result(finding: DetailedFinding, hash: string, uriOf: UriOf): Sarif.Result {
  const { rule, level, location, related, fix, profile, source, scenarios, object } = finding;
  return {
    ruleId: rule,
    level: SARIF_LEVELS[level],
    message: message(finding.message),
    // One result without a location would make GitHub refuse the file.
    locations: [location ? place(location, uriOf) : place({ file: source }, encodePath)],
    relatedLocations: related
      .slice(0, MOST_RELATED)
      .map((other, index) => ({ id: index + 1, ...place(other, uriOf), message: message(other.message) })),
    partialFingerprints: { [FINGERPRINT_KEY]: hash },
    fixes: fix && [sarifFix(fix, uriOf)],
    properties: { profile, source, scenarios, object },
  };
}

function results({ findings, cwd }: Outcome): Sarif.Result[] {
  const uriOf = memoize((file: string) => encodePath(repositoryPath(cwd, file)));
  const worstFirst = findings.toSorted((a, b) => compareLevels(a.level, b.level));
  const twins = groupBy(worstFirst.slice(0, MOST_RESULTS), ({ fingerprint }) => fingerprint);
  return [...twins].flatMap(([fingerprint, own]) =>
    own.map((finding, index) => result(finding, `${fingerprint}:${index + 1}`, uriOf)),
  );
}

function invocation({ failures, notes, findings, sources, summary }: Outcome): Sarif.Invocation {
  const omitted = findings.length - MOST_RESULTS;
  const notification = (level: Sarif.Notification.level, text: string) => ({ level, message: message(text) });
  return {
    // Code scanning discards the whole upload if this is false, which is right only if the run learnt nothing.
    executionSuccessful: summary.exitCode !== 2 || findings.length > 0 || sources.some(({ checked }) => checked),
    exitCode: summary.exitCode,
    toolExecutionNotifications: [
      ...failures.map((failure) => notification('error', placedMessage(failure))),
      ...(omitted > 0 ? [notification('warning', `The mildest findings (${omitted}) are left out, for size.`)] : []),
      ...notes.map((note) => notification('note', placedMessage(note))),
    ],
  };
}

export function formatSarif(outcome: Outcome): string {
  const coverage = coverageLine(outcome);
  const driver = { name: 'arch-lint', semanticVersion: manifest.version, rules: outcome.rules.map(descriptor) };
  const run = { tool: { driver }, invocations: [invocation(outcome)], results: results(outcome) };
  const log: Sarif.Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [coverage ? { ...run, properties: { coverage } } : run],
  };
  return jsonText(log);
}
