import { elf, image, index, layer } from '../image/support/content.js';
import { holding, serve } from '../image/support/servers.js';
import { copyOf, expectGolden, run } from './support.js';

const HOST = 'registry.example.com';

test('what only a registry can show: a missing tag, a missing build, and an executable for another CPU', async () => {
  const mislabelled = image('linux/arm64', {
    layers: [layer({ app: elf('amd64') })],
    config: { Entrypoint: ['/app'] },
  });
  const registry = await serve(holding({ 'mislabelled:1': index([mislabelled]), 'x86:1': index(['linux/amd64']) }));
  const folder = copyOf('registry');
  folder.write({ 'pods.yaml': folder.read('pods.yaml').replaceAll(HOST, registry.host) });

  const { status, stdout, stderr } = await run(folder, ['pods.yaml', '-p', 'arm64', '--deep', '--format', 'json']);
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
  // These fingerprints hash the image's name, and so the server's port.
  const report = stdout.replaceAll(registry.host, HOST).replace(/(?<="fingerprint": ")\w+/g, 'VARIES');
  expectGolden('registry', 'report.json', report);
});
