import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expectFile, filesUnder } from '../../support/expected.js';
import { project } from '../../support/project.js';
import { PROJECT } from '../../support/tools.js';

export const GOLDEN = path.join(PROJECT, 'test/e2e/golden');

const { version } = JSON.parse(readFileSync(path.join(PROJECT, 'package.json'), 'utf8'));

/** Path → bytes, for every file under a folder. */
export const filesIn = (...parts) => filesUnder(path.resolve(GOLDEN, ...parts));

/** A scratch copy of a case's files. */
export const copyOf = (name, folder = 'input') =>
  project({ 'arch-lint.lock.yaml': undefined, ...filesIn(name, folder) });

/** Runs the built command, and gives what a user would see. The terminal's settings are kept out of it. */
export const run = (folder, args) =>
  folder.run(args, { env: { NO_COLOR: '1', FORCE_COLOR: undefined, GITHUB_ACTIONS: undefined } });

export const transcript = (args, { status, stdout, stderr }) =>
  `$ arch-lint ${args.join(' ')}\n${stdout}${stderr && `[stderr]\n${stderr}`}[exit ${status}]\n`;

/** Compares text with a case's expected file, or with UPDATE_GOLDEN=1 writes that file. */
export function expectGolden(name, file, text) {
  const expected = path.join(GOLDEN, name, 'expected', file);
  const actual = text.replaceAll(`"semanticVersion": "${version}"`, '"semanticVersion": "VERSION"');
  expectFile(expected, actual);
}

/** A report's file holds standard output alone, so that it stays valid in its format. */
export function expectOutput(name, file, { stdout, stderr }) {
  expectGolden(name, file, stdout);
  if (stderr || existsSync(path.join(GOLDEN, name, 'expected', `${file}.stderr`))) {
    expectGolden(name, `${file}.stderr`, stderr);
  }
}
