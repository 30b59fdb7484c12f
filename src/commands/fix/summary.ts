import { partition, uniq } from 'es-toolkit';
import { NO_FIX } from '../../fix/proposals/proposal.ts';
import { type Explained, isProblem } from '../../model/analysis.ts';
import { compareLevels } from '../../model/levels.ts';
import { plainLine } from '../../report/escape.ts';
import { patchOf } from '../../report/gate/patch.ts';
import { repositoryPath } from '../../report/repository-path.ts';
import { firstOf } from '../../report/wording.ts';
import { distinct, groupBy } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import { countOf, listSome } from '../../support/words.ts';
import type { FixOutcome } from './prepare.ts';

const LINES_SHOWN = 20;
const IMAGES_NAMED = 3;

function listed(heading: string, lines: string[]): string[] {
  return [heading, ...firstOf(lines, LINES_SHOWN).map((line) => `  ${line}`)];
}

function describe({ level, rule, message, details, fix, advice }: Explained): string {
  const refusal = details.find((line) => line.startsWith(NO_FIX));
  const why = fix?.safe === false ? `Unsafe fix: ${fix.description}.` : refusal && `${refusal} ${advice ?? ''}`.trim();
  return `${level}[${rule}]: ${message}${why ? `. ${why}` : ''}`;
}

/** No edit mends these, and offline there is one for each pod and image. */
function unverified(findings: Explained[]): string[] {
  const images = uniq(findings.flatMap(({ image }) => image ?? []));
  const subject = `${countOf(images.length, 'image is', 'images are')} unverified: ${listSome(images, IMAGES_NAMED)}`;
  return findings.slice(0, 1).map(({ level, rule }) => `${level}[${rule}]: ${subject}`);
}

function unsafeLeft(left: Explained[]): string[] {
  const { length } = distinct(left.flatMap(({ fix }) => (fix?.safe === false ? [fix.edits] : [])));
  const count = countOf(length, 'unsafe fix', 'unsafe fixes');
  return length > 0
    ? [`Left out ${count}, which would weaken what was asked for. To write those too, add --unsafe.`]
    : [];
}

/** What was changed, or would be, and what is left. */
export function summaryOf({ settings, steps, left }: FixOutcome, isDryRun: boolean): string {
  const changes = [...groupBy(steps, ({ file }) => file)].flatMap(([file, own]) => {
    const descriptions = uniq(own.map(({ description }) => description));
    return listed(`${isDryRun ? 'Would change' : 'Changed'} ${displayPath(settings.cwd, file)}:`, descriptions);
  });
  const worstFirst = left.filter(isProblem).sort((a, b) => compareLevels(a.level, b.level));
  const [images, others] = partition(worstFirst, ({ rule }) => rule === 'image-unverified');
  const problems = [...uniq(others.map(describe)), ...unverified(images)];
  const heading = `${countOf(problems.length, 'finding')} left; arch-lint check says more:`;
  const rest = problems.length > 0 ? listed(heading, problems) : [];
  const lines = [...(changes.length > 0 ? changes : ['Nothing to change.']), ...rest, ...unsafeLeft(left)];
  return lines.map((line) => `${/^ */.exec(line)?.[0]}${plainLine(line.trimStart())}\n`).join('');
}

/** A patch that `git apply` takes, in the working directory. */
export function diffOf({ rewrites, steps, settings }: FixOutcome): string {
  const folder = repositoryPath(settings.cwd, '.');
  const prefix = folder === '.' ? '' : `${folder}/`;
  const gates = new Map(steps.map(({ file, gate }) => [file, gate]));
  const patches = rewrites.map(({ file, name, before, after, bytes }) => {
    const mark = bytes.toString('utf8', 0, 3) === '\uFEFF' ? '\uFEFF' : '';
    const gate = gates.get(file);
    return gate ? patchOf(name, before === undefined ? undefined : mark + before, mark + after, gate, prefix) : '';
  });
  return patches.join('');
}
