import type { Location, Note } from '../../model/api.ts';
import { checkoutReader } from '../../render/helm/metadata.ts';
import { isMapping, type KeyPath } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';

/** A placeholder elsewhere, as in a script or an alert's text, is the object's own business. */
const TELLING_KEY =
  /^(?:images?|replicas|namespace|nodeSelector|tolerations|affinity|resources|(?:priority|runtime|storage)ClassName)$/;

/** Templates, shell variables, <words to replace>, capitals as sed replaces them, and images that ko builds. */
export const ANY_PLACEHOLDER =
  /\{\{|\$[{(A-Z_]|<[\w .-]+>|#\{|[%@][A-Z_]+[%@]|__[A-Z]|^[A-Z]+_[A-Z_]+(?:[:/]|$)|^(?:IMAGE|TODO|CHANGEME)\b|^ko:\/\//;

export const VARIABLE = /\$\{/;

/** Keys into an object, to the first thing that another tool is meant to fill in. */
export function placeholderIn(object: unknown, pattern: RegExp): KeyPath | undefined {
  const find = (value: unknown, parent: string, isTelling: boolean): KeyPath | undefined => {
    if (typeof value === 'string') return isTelling && pattern.test(value) ? [] : undefined;
    if (!isMapping(value) && !Array.isArray(value)) return undefined;
    for (const [key, item] of Object.entries(value)) {
      // Unquoted, {{ x }} reads as a mapping whose key is a mapping.
      if (key.startsWith('{"')) return [];
      const found = find(item, key, isTelling || TELLING_KEY.test(key) || (key === 'name' && parent === 'metadata'));
      if (found) return [key, ...found];
    }
    return undefined;
  };
  return find(object, '', false);
}

/** Where a key or a value would start: an action of Go, Jinja or ERB, or a variable that stands for whole lines. */
const TEMPLATE_SYNTAX = /^(?:[\w./"'-]*(?:: +[^"'#]*)?(?:\{[{%#]|<%)|[$%@][{(A-Z_]|<[\w .-]+>|\.\.\.$)/;

/**
 * For a file that does not parse: the line of its first placeholder. As in one that parses, a placeholder in a script
 * or a quoted text does not count, unless it is on the line at fault.
 */
export function placeholderInText(text: string, faultyLine?: number): number | undefined {
  let textIndent = Infinity;
  const index = text.split('\n').findIndex((written, at) => {
    const indent = written.search(/\S/);
    if (indent === -1 || indent > textIndent) return false;
    const line = written.replace(/^\s*(?:- +)*/, '').trimEnd();
    if (line.startsWith('#')) return false;
    textIndent = /(?:^|: +)[|>][-+\d]*$/.test(line) ? (line.includes(':') ? written.indexOf(line) : indent) : Infinity;
    const [, key = '', value = line] = /^"?([\w./-]+)"?: +["']?(.*)/.exec(line) ?? [];
    const isTelling = TELLING_KEY.test(key) || (key === 'name' && indent <= 4 && !written.includes('- '));
    const isAtFault = at + 1 === faultyLine && !written.startsWith('\t');
    return TEMPLATE_SYNTAX.test(line) || ((isTelling || isAtFault) && ANY_PLACEHOLDER.test(value));
  });
  return index === -1 ? undefined : index + 1;
}

const NOT_CHECKED = 'Not checked. ';

export const isNotChecked = ({ message }: Note) => message.startsWith(NOT_CHECKED);

export function notCheckedNote(source: string, message: string, location?: Location): Note {
  return { source, message: NOT_CHECKED + message, location };
}

export function placeholderAt(location: Location, source = location.file): Note {
  const remedy = 'Fill it in first, and name the result or pipe it to `arch-lint -`.';
  return notCheckedNote(source, `This holds a placeholder for another tool. ${remedy}`, location);
}

/** `{{ name }}`, `${VERSION}`, `<CHARTNAME>` or `%%NAME%%`, before any comment. */
const UNFILLED = /^(?:name|version):[^#]*[{$<%]/;

/** A note if a chart's name or version is yet to be filled in, as in a starter or a project template. */
export function scaffoldNote(folder: string, files: Files): Note | undefined {
  // If it cannot be read, opening the chart reports the fault.
  const { text = '', name: file = '' } = orNothing(() => checkoutReader(folder, files)('Chart.yaml')) ?? {};
  const line = text.split('\n').findIndex((written) => UNFILLED.test(written)) + 1;
  return line > 0 ? placeholderAt({ file, line }, files.name(folder)) : undefined;
}
