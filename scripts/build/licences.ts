import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { uniq } from 'es-toolkit';

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) as Record<
    string,
    string
  >;
  const file = readdirSync(folder)
    .sort()
    .find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  const text = file ? readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r\n', '\n').trim() : '';
  return `${name} ${version} (${license})\n\n${text}`.trim();
}

/** The licence of every library that went into the bundles. */
export function writeLicences(bundledFiles: string[]): void {
  const folders = uniq(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const runtime =
    'policy.wasm holds the WASM runtime of Open Policy Agent (Apache-2.0), which includes RE2 (BSD-3-Clause) and libmpdec (BSD-2-Clause).';
  writeFileSync(
    'build/licences.txt',
    `${[runtime, ...uniq(folders.map(noticeOf)).sort()].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
  );
}
