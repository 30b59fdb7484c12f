import { copyOf, expectOutput, filesIn, run } from './support.js';

const FILES = {
  json: 'report.json',
  text: 'report.txt',
  sarif: 'report.sarif',
  markdown: 'report.md',
  junit: 'junit.xml',
  github: 'annotations.txt',
};

/** `before` is committed, and `input` is written over it. */
function withHistory(name) {
  const folder = copyOf(name, 'before');
  folder.commitAll();
  return folder.write(filesIn(name, 'input'));
}

describe.each([
  { name: 'chart', args: 'shop', status: 1 },
  { name: 'chart', into: 'values-file', args: 'shop -f prod.yaml -p hybrid.yaml', status: 1, formats: ['json'] },
  { name: 'kustomize', args: 'prod -p arm64', status: 1, formats: ['json', 'text'] },
  { name: 'manifests', args: 'capacity.yaml fields.yaml operators.yaml placement.yaml -p cluster.yaml', status: 1 },
  { name: 'platforms', args: 'app.yaml -p aks-automatic -p gke-autopilot', status: 1, formats: ['json'] },
  { name: 'failure', args: '--arch arm64', status: 2 },
  { name: 'clean', args: 'app', status: 0 },
  { name: 'base', args: 'app -p arm64 --base main', status: 1, prepare: withHistory },
])('$name: $args', ({ name, into = '.', args, status, formats = Object.keys(FILES), prepare = copyOf }) => {
  let folder;
  beforeAll(() => {
    folder = prepare(name);
  });

  test.each(formats)('as %s', async (format) => {
    const result = await run(folder, [...args.split(' '), '--offline', '--format', format]);
    expect(result.status).toBe(status);
    expectOutput(name, `${into}/${FILES[format]}`, result);
  });
});
