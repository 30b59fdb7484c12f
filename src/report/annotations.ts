import type { Level, Location } from '../model/api.ts';
import { LEVELS } from '../model/levels.ts';
import { countOf } from '../support/words.ts';
import { plainLine, plainText } from './escape.ts';
import { type Entry, fold, remarksOf } from './fold.ts';
import { repositoryPath } from './repository-path.ts';
import type { Outcome } from './types.ts';
import { fixLabel, placedMessage, shorten, summaryLine } from './wording.ts';

/** The runner keeps this many of each level from one step, and drops the rest without a word. */
const MOST_OF_A_LEVEL = 10;
const LONGEST_MESSAGE = 4096;
const LONGEST_TITLE = 255;

export interface Annotation {
  level: Level;
  title: string;
  message: string;
  /** From the repository's root. */
  location?: Location;
}

export function annotation(level: Level, title: string, message: string, location?: Location): Annotation {
  const shortTitle = shorten(plainLine(title), LONGEST_TITLE);
  return { level, title: shortTitle, message: shorten(plainText(message), LONGEST_MESSAGE), location };
}

function messageOfEntry(entry: Entry): string {
  const fixes = entry.fixes.slice(0, 3).map((fix) => `${fixLabel(fix)}: ${fix.description}`);
  return [entry.headline, ...remarksOf(entry), ...fixes].join('\n');
}

/** What could not be checked, then one annotation for each cause, the worst first. */
export function toAnnotations({ failures, findings, cwd }: Pick<Outcome, 'failures' | 'findings' | 'cwd'>) {
  const fromRoot = (location?: Location) => location && { ...location, file: repositoryPath(cwd, location.file) };
  return [
    ...failures.map((failure) =>
      annotation('error', 'arch-lint could not check this', placedMessage(failure), fromRoot(failure.location)),
    ),
    ...fold(findings).map((entry) => {
      const { level, rule, location } = entry.lead;
      return annotation(level, `arch-lint: ${rule}`, messageOfEntry(entry), fromRoot(location));
    }),
  ];
}

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function command({ level, title, message, location }: Annotation): string {
  const properties = [
    ...(location ? [`file=${escapeProperty(plainLine(location.file))}`] : []),
    ...(location?.line ? [`line=${location.line}`] : []),
    `title=${escapeProperty(title)}`,
  ];
  return `::${level} ${properties.join(',')}::${escapeData(message)}\n`;
}

/** As many annotations as GitHub shows. If some are left out, the last one counts them and gives `whereToLook`. */
export function workflowCommands(annotations: Annotation[], whereToLook: string): string {
  const groups = LEVELS.map((level) => ({ level, all: annotations.filter((one) => one.level === level) }));
  const overflows = groups.some(({ all }) => all.length > MOST_OF_A_LEVEL);
  const room = (level: Level) => MOST_OF_A_LEVEL - (overflows && level === 'notice' ? 1 : 0);
  const shown = groups.flatMap(({ level, all }) => all.slice(0, room(level)));
  if (overflows) {
    const counts = groups
      .filter(({ level, all }) => all.length > room(level))
      .map(({ level, all }) => countOf(all.length - room(level), level));
    const message = `GitHub shows ${MOST_OF_A_LEVEL} annotations of each level. Left out: ${counts.join(', ')}.`;
    shown.push(annotation('notice', 'arch-lint: more findings', `${message} ${whereToLook}`));
  }
  return shown.map(command).join('');
}

export function formatGithub(outcome: Outcome): string {
  const notes = outcome.notes.map((note) => plainText(`note: ${placedMessage(note)}\n`));
  const commands = workflowCommands(toAnnotations(outcome), 'Every other format lists them all.');
  return `${commands}${notes.join('')}${summaryLine(outcome)}\n`;
}
