import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Path → bytes, for every file under a folder. */
export function filesUnder(dir) {
  const files = readdirSync(dir, { recursive: true }).filter((file) => statSync(path.join(dir, file)).isFile());
  return Object.fromEntries(files.sort().map((file) => [file, readFileSync(path.join(dir, file))]));
}

/** Compares text with a file, or with UPDATE_GOLDEN=1 writes that file. */
export function expectFile(file, text) {
  expect(text).not.toContain(process.env.TEST_SCRATCH);
  // Rego's $"..." prints this for a missing value.
  expect(text).not.toContain('<undefined>');
  if (process.env.UPDATE_GOLDEN === '1') {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  expect(text).toBe(readFileSync(file, 'utf8'));
}
