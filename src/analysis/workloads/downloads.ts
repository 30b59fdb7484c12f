import { listAt, mappingAt, textAt } from '../../model/fields.ts';
import type { ArchFile, ArchDownload, Workload } from '../../model/workload.ts';
import { distinct } from '../../support/data.ts';
import {
  commandLineOf,
  type ConfigMaps,
  type Container,
  containersOf,
  environmentOf,
  type Sourced,
} from './containers.ts';
import { binariesNamedIn, choosesByArch, fetchedBy, scriptMentionsArch, variablesReadBy } from './scripts.ts';

interface Script extends Sourced {
  /** For a mounted file: its name, and the words that say where it comes from. */
  file?: string;
  origin?: string;
}

const NOT_A_SCRIPT = /\.(?:md|txt|html?|json|rst)$/i;
const PRINTER = /^(?:echo|printf)$/;
const SETTING = /^(?:--?[\w.-]+=)?\w+:\/\/\S+$/;

/** The files of the release's ConfigMaps that a volume holds. */
function filesOf(volume: unknown, namespace: string, configMaps: ConfigMaps) {
  const sources = [volume, ...listAt(volume, ['projected', 'sources'])].map((owner) => mappingAt(owner, ['configMap']));
  return sources.flatMap((source) => {
    const name = textAt(source, ['name']);
    const paths = new Map(listAt(source, ['items']).map((item) => [textAt(item, ['key']), textAt(item, ['path'])]));
    return Object.entries(configMaps(namespace, name))
      .filter(([key]) => (paths.size === 0 || paths.has(key)) && !NOT_A_SCRIPT.test(key))
      .map(([key, text]) => ({ text, file: paths.get(key) ?? key, origin: `${key} of ConfigMap ${name}` }));
  });
}

function mountedScripts({ fields, path }: Container, workload: Workload, configMaps: ConfigMaps): Script[] {
  const volumes = listAt(workload.pod.spec, ['volumes']);
  return listAt(fields, ['volumeMounts']).flatMap((mount, index) => {
    const volume = volumes.find((candidate) => textAt(candidate, ['name']) === textAt(mount, ['name']));
    const only = textAt(mount, ['subPath']);
    return filesOf(volume, workload.namespace, configMaps)
      .filter(({ file }) => only === undefined || file === only)
      .map((script) => ({ ...script, path: [...path, 'volumeMounts', index] }));
  });
}

/** Containers often share one ConfigMap of scripts. One that names some of them runs those, and what they name. */
function scriptsRun(mounted: Script[], inline: Script[]): Script[] {
  const run = new Set(inline);
  for (const caller of run) {
    for (const script of mounted) if (script.file && caller.text.includes(script.file)) run.add(script);
  }
  return run.size > inline.length ? [...run] : [...inline, ...mounted];
}

/** A word with spaces is a script for a shell. Any other is an argument of the program. */
function inlineScripts(words: Sourced[]): Script[] {
  const program = words[0]?.text ?? '';
  return words.map((word) =>
    /\s/.test(word.text) && !PRINTER.test(program) ? word : { ...word, text: `${program} ${word.text}` },
  );
}

function hookScripts({ fields, path }: Container): Script[] {
  const command = ['lifecycle', 'postStart', 'exec', 'command'];
  return inlineScripts(
    listAt(fields, command).map((word, index) => ({ text: String(word), path: [...path, ...command, index] })),
  );
}

function downloadsIn(container: Container, workload: Workload, configMaps: ConfigMaps): ArchDownload[] {
  const environment = environmentOf(container, workload.namespace, configMaps);
  const words = commandLineOf(container, environment);
  const inline = [...inlineScripts(words), ...hookScripts(container)];
  const mounted = mountedScripts(container, workload, configMaps);
  if (![...environment.values(), ...inline, ...mounted].some(({ text }) => scriptMentionsArch(text))) return [];

  const scripts = scriptsRun(mounted, inline);
  const values = new Map([...environment].map(([name, { text }]) => [name, text]));
  const read = new Set(scripts.flatMap(({ text }) => variablesReadBy(text)));
  const unread = [...environment].filter(([name]) => !read.has(name)).map(([, variable]) => variable);
  const settings = PRINTER.test(words[0]?.text ?? '') ? [] : words.filter(({ text }) => SETTING.test(text));

  const from = ({ path, origin }: Script, files: ArchFile[]) =>
    files.map((file) => {
      const holder = [...environment.values()].find(({ text }) => text.includes(file.url) || text === file.arch);
      return { ...file, container: container.name, path: holder?.path ?? path, script: origin };
    });
  return [
    ...scripts
      .filter(({ text }) => !choosesByArch(text))
      .flatMap((script) => from(script, fetchedBy(script.text, values))),
    ...[...unread, ...settings]
      .filter(({ text }) => !choosesByArch(text))
      .flatMap((setting) => from(setting, binariesNamedIn(setting.text))),
  ];
}

/** The files for one architecture that the workload's containers fetch. */
export function downloadsOf(workload: Workload, configMaps: ConfigMaps): ArchDownload[] {
  const downloads = containersOf(workload).flatMap((container) => downloadsIn(container, workload, configMaps));
  return distinct(downloads, ({ container, url }) => [container, url]);
}
