import { ARCH_NAME, archNamed } from '../../model/arch-names.ts';
import type { ArchFile } from '../../model/workload.ts';

const URL_IN_TEXT = /\b(?:https?|ftp|s3|gs):\/\/[^\s"'`<>|;)\\]{1,2048}/g;
const ARCH_IN_PATH = new RegExp(`(?<![a-z\\d])${ARCH_NAME}(?![a-z\\d])`, 'gi');
/** These are also ordinary words and numbers, so they count only beside an operating system. */
const AMBIGUOUS = /^(?:arm|386)$/i;
const NOT_A_BINARY =
  /(?:\.(?:asc|sig|pem|gpg|key|sha\d*(?:sum)?|md5|txt|md|html?|json|ya?ml|repo|iso|img|qcow2|raw)(?:\.[gx]z)?|sums|\/)$/i;
const ARCHIVE = /\.(?:tar(?:\.\w+)?|t[gx]z|[gx]z|bz2|zip|deb|rpm|apk|whl|so|bin|run|exe|sh)$/i;

const FETCHES =
  /(?<![\w-])(?:curl|wget|aria2c|axel|fetch|download\w*|urlretrieve|Invoke-WebRequest|iwr|gsutil|s3 +cp|rpm|apk +add|install)(?![\w.-])/i;
const ONLY_PRINTS =
  /^\s*(?:(?:then|else|do)\s+)?(?:echo|printf|log\w*)\s(?!.*(?:\$\(|`|\| *(?:xargs|wget|(?:ba)?sh\b)))/;
/** A probe or an upload. */
const FETCHES_NOTHING =
  /\s--spider\b|\bcurl\b[^|]{0,200}\s(?:-[a-zA-Z]*I[a-zA-Z]*|--head|-T|--upload-file|-X *(?:POST|PUT|DELETE))\s/;
const ASSIGNS = /^(?:(?:export|local|readonly)\s+)?(\w+)=(.*)/;
const SUBSTITUTION_IN_WORD = /(?<=[/_.v-])(?:\$\([^()\n]*\)|`[^`\n]*`)/g;
const QUOTE_IN_WORD = /(?<=\S)["'](?=\S)/g;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}]*))?\})/g;
const BRANCHES = /(?:^|[\s;&|(])(?:if|case|test|\[\[?)\s|\bgrep\s[^\n;]{0,200}(?:&&|\|\|)/;
const ASKS_FOR_ARCH =
  /uname(?! +-[rsnov]+\b)|--print-arch|\$\(arch\)|`arch`|go env GOARCH|platform\.machine|process\.arch|\/proc\/cpuinfo/i;
/** Not ARCHIVE or SEARCH. */
const ARCH_VARIABLE = /(?<!se)arch(?!ive)|machine|hosttype|platform/i;
/** curl and wget need no scheme. */
const BARE_ADDRESS =
  /(?<=\b(?:curl|wget)\s(?:[^|>]{0,200}\s)?["']?)(?<!\s-\w*o\s["']?)(?=(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?\/)/g;
/** Variables can name each other, so a short script could otherwise expand without end. */
const MAX_EXPANSION = 4096;

export function scriptMentionsArch(text: string): boolean {
  return text.search(ARCH_IN_PATH) >= 0;
}

function archFileAt(address: string): ArchFile | undefined {
  const url = address
    .replace(/[?#].*/, '')
    .replace(/[.,\]]+$/, '')
    .replace(/\/\/[^/]*@/, '//');
  const path = url.replace(/^\w+:\/\/[^/]*/, '');
  const names = [...path.matchAll(ARCH_IN_PATH)].filter(
    ({ 0: name, index }) => !AMBIGUOUS.test(name) || /linux[/_-]$/i.test(path.slice(Math.max(0, index - 6), index)),
  );
  const name = names.at(-1)?.[0];
  if (!name || NOT_A_BINARY.test(path)) return undefined;
  return { url, arch: archNamed(name), file: url.replace(ARCH_IN_PATH, '').replace(/\d+(?:\.\d+)*/g, '') };
}

function archFilesIn(text: string): ArchFile[] {
  return (text.match(URL_IN_TEXT) ?? []).flatMap((url) => archFileAt(url) ?? []);
}

/** The files that a setting names, where the program in the image is the one to fetch them. */
export function binariesNamedIn(setting: string): ArchFile[] {
  return archFilesIn(setting).filter(({ url }) => {
    const [folder = '', name = ''] = url.split('/').slice(-2);
    return ARCHIVE.test(name) || scriptMentionsArch(name) || (scriptMentionsArch(folder) && /linux/i.test(url));
  });
}

export function variablesReadBy(script: string): string[] {
  return [...script.matchAll(VARIABLE)].map(([, plain, braced]) => plain ?? braced ?? '');
}

function withoutComments(script: string): string {
  return script.replace(/\\\r?\n/g, ' ').replace(/(^|\s)#.*/g, '$1');
}

export function choosesByArch(script: string): boolean {
  const code = withoutComments(script);
  const logic = code.replace(/\w:\/\/\S+/g, '');
  const readsArch = () => [...logic.matchAll(/\$\{?(\w+)/g)].some(([, name = '']) => ARCH_VARIABLE.test(name));
  return BRANCHES.test(code) && (ASKS_FOR_ARCH.test(logic) || readsArch());
}

function expand(text: string, variables: Map<string, string>): string {
  let added = 0;
  return text.replace(VARIABLE, (reference, plain?: string, braced?: string, fallback?: string) => {
    const value = variables.get(plain ?? braced ?? '') ?? fallback ?? reference;
    added += value.length;
    return added > MAX_EXPANSION ? reference : value;
  });
}

function fetches(command: string): boolean {
  const programs = command
    .replace(URL_IN_TEXT, '')
    .replace(VARIABLE, '')
    .replace(/\b\w+=/g, '');
  return FETCHES.test(programs) && !ONLY_PRINTS.test(command) && !FETCHES_NOTHING.test(`${command} `);
}

/** The files for one architecture that a shell script fetches, as far as its variables can be followed. */
export function fetchedBy(script: string, environment: Map<string, string>): ArchFile[] {
  const variables = new Map(environment);
  const commands = withoutComments(script)
    .replace(SUBSTITUTION_IN_WORD, '…')
    .split(/\n|;|&&|\|\|/);
  return commands.flatMap((command) => {
    const expanded = expand(command, variables).replace(QUOTE_IN_WORD, '').trim();
    const [, name, value = ''] = ASSIGNS.exec(expanded) ?? [];
    if (name) variables.set(name, /\$\(|`/.test(value) ? '…' : value.replace(/["']/g, ''));
    return fetches(command) ? archFilesIn(expanded.replace(BARE_ADDRESS, 'http://')) : [];
  });
}
