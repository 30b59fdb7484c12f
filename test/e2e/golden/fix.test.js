import { copyOf, expectGolden, filesIn, run, transcript } from './support.js';

test.each([
  { name: 'chart', into: 'fix-values-file', args: 'shop -f prod.yaml -p pi.yaml' },
  { name: 'chart', into: 'fix-chart', args: 'shop' },
  { name: 'manifests', into: 'fix', args: 'capacity.yaml placement.yaml -p cluster.yaml' },
  { name: 'platforms', into: 'fix-dry-run', args: 'app.yaml -p aks-automatic --dry-run' },
  { name: 'kustomize', into: 'fix', args: 'prod -p arm64' },
])('$name: fix $args', async ({ name, into, args }) => {
  const folder = copyOf(name);
  const command = ['fix', ...args.split(' '), '--offline'];
  const result = await run(folder, command);

  const [before, after] = [filesIn(name, 'input'), filesIn(folder.dir)];
  const written = Object.keys(after).filter((file) => !before[file]?.equals(after[file]));
  expect(Object.keys(after)).toEqual(Object.keys(before));
  expectGolden(name, `${into}.txt`, `${transcript(command, result)}[written: ${written.join(', ') || 'nothing'}]\n`);
  for (const file of written) expectGolden(name, `${into}/${file}`, folder.read(file));
});
