import { workload } from '../../support/project.js';
import { ARCH, configMap, findingsOf, MIXED, normalise } from './support.js';

const HOST = 'https://example.com';
const X86 = `${HOST}/tool-v1.2-linux-amd64.tar.gz`;

const shell = (script, more) => ({ command: ['sh', '-c', script], ...more });
const env = (name, value) => ({ env: [{ name, value }] });
const job = (container, pod) => workload({ kind: 'Job', pod: { containers: [container], ...pod } });
const archesIn = (...objects) => normalise(objects).workloads[0].downloads.map(({ arch }) => arch);

test.each([
  ['a pipe', shell(`wget -qO- ${X86} | tar xz`), 'amd64'],
  ['continued lines', shell(`curl -L \\\n  "${HOST}/tool_Linux_x86_64"`), 'amd64'],
  ['a folder named for the arch', shell(`curl -LO "${HOST}/$(cat version)/bin/linux/arm64/kubectl"`), 'arm64'],
  ["a program's own arguments", { command: ['wget'], args: ['-O', '/bin/tool', `${HOST}/tool-aarch64`] }, 'arm64'],
  ['a shell variable', shell(`ARCH=amd64\ncurl ${HOST}/tool-\${ARCH}.zip`), 'amd64'],
  ["a variable's default", shell(`curl ${HOST}/tool-\${CPU:-armv7}.zip`), 'arm'],
  ['an environment variable', shell('curl -O "$URL"', env('URL', X86)), 'amd64'],
  ["a variable for the image's own entrypoint", env('PLUGIN_URL', X86), 'amd64'],
  ['a flag', { args: [`--plugin=${X86}`] }, 'amd64'],
  ['a command substitution', shell(`body=$(curl ${X86})`), 'amd64'],
  ['a postStart hook', { lifecycle: { postStart: { exec: shell(`wget ${X86}`) } } }, 'amd64'],
  ['an address with no scheme', shell('curl -sL get.example.com/tool-linux-amd64.tgz | tar xz'), 'amd64'],
  ['a script that tests for its archive', shell(`if [ ! -f $ARCHIVE ]; then wget ${X86}; fi`), 'amd64'],
  ['a script that tests a search service', shell(`[ -n "$ELASTICSEARCH_URL" ] && wget ${X86}`), 'amd64'],
  ['a script that asks only for the system', shell(`if [ $(uname -s) = Linux ]; then wget ${X86}; fi`), 'amd64'],
  ['a script that only prints its arch', shell(`uname -m; wget ${X86}`), 'amd64'],
])('a download is found in %s', (_, container, arch) => {
  expect(archesIn(job(container))).toEqual([arch]);
});

test.each([
  ['the address is built from the arch', shell(`wget ${HOST}/tool-linux-$(dpkg --print-architecture).tgz`)],
  [
    'a variable is set from the arch',
    shell(`A=$(uname -m | sed s/x86_64/amd64/); wget ${HOST}/tool-$A`, env('A', 'amd64')),
  ],
  ['the script branches on the arch', shell(`case $(uname -m) in\nx86_64) wget ${X86};;\nesac`)],
  ['the script branches on a variable', shell(`if [ "\${NODE_ARCH}" = amd64 ]; then wget ${X86}; fi`)],
  ['grep picks the arch', shell(`uname -m | grep -q x86_64 && wget ${X86}`)],
  ['the address is only probed', shell(`wget --spider ${X86}; curl -sI ${X86}`)],
  ['the file is uploaded', shell(`curl -T tool.tgz ${X86}`)],
  ['the name is of the output', shell(`curl -o conf.d/tool-linux-amd64 ${HOST}/tool`)],
  ['the address is printed', shell(`echo "get it with curl ${X86}"`)],
  ['the address is an argument of echo', { command: ['echo', X86] }],
  ['the variable is only printed', shell('echo $URL', env('URL', X86))],
  ['the line is a comment', shell(`# wget ${X86}\ntrue`)],
  ['the name is of a local file', shell(`wget ${HOST}/tool.tgz && mv linux-amd64/tool /bin`)],
  ['the file is a checksum', shell(`wget ${X86}.sha256`)],
  ['the file is a disk image', shell(`wget ${HOST}/debian-amd64.qcow2`)],
  ['arm is only a word', shell(`wget ${HOST}/arm/templates.zip`)],
  ['the variable holds a page', env('DOCS', `${HOST}/amd64/install`)],
])('none is found where %s', (_, container) => {
  expect(archesIn(job(container))).toEqual([]);
});

test("an address's credentials and query are left out", () => {
  const [{ downloads }] = normalise(
    job(shell('wget "https://me:secret@example.com/tool-amd64?token=secret"')),
  ).workloads;
  expect(downloads).toMatchObject([{ url: `${HOST}/tool-amd64` }]);
  expect(JSON.stringify(downloads)).not.toContain('secret');
});

describe('mounted scripts', () => {
  const scripts = configMap('scripts', {
    'fetch.sh': `curl -O ${X86}`,
    'start.sh': 'sh ./fetch.sh',
    'probe.sh': 'true',
  });
  const volumes = [{ name: 'scripts', configMap: { name: 'scripts' } }];
  const mounting = (container, mount) =>
    job({ ...container, volumeMounts: [{ name: 'scripts', mountPath: '/s', ...mount }] }, { volumes });

  test.each([
    ['run by the container', mounting({ command: ['/s/fetch.sh'] }), ['amd64']],
    ['run by a script that it runs', mounting({ command: ['/s/start.sh'] }), ['amd64']],
    ["left to the image's entrypoint", mounting({}), ['amd64']],
    ['passed over for another', mounting({ command: ['/s/probe.sh'] }), []],
    ['left out by a subPath', mounting({}, { subPath: 'probe.sh' }), []],
    ['not mounted', job({}, { volumes }), []],
  ])('a script that is %s', (_, object, arches) => {
    expect(archesIn(object, scripts)).toEqual(arches);
  });

  test('the finding names the script', async () => {
    expect(await findingsOf('arch-specific-download', MIXED, [mounting({}), scripts])).toMatchObject([
      { message: expect.stringContaining('fetch.sh of ConfigMap scripts') },
    ]);
  });
});

describe('arch-specific-download', () => {
  const findings = (...args) => findingsOf('arch-specific-download', MIXED, job(...args));

  test('warns where the pod can land on another arch', async () => {
    expect(await findings(shell(`wget ${X86}`))).toMatchObject([
      { level: 'warning', line: expect.stringContaining(X86), message: expect.stringMatching(/linux-amd64.*arm64/) },
    ]);
  });

  test('is silent for a pinned pod, and for one that fetches a build for each arch', async () => {
    expect(await findings(shell(`wget ${X86}`), { nodeSelector: { [ARCH]: 'amd64' } })).toEqual([]);
    expect(await findings(shell(`wget ${X86} ${X86.replace('amd64', 'aarch64')}`))).toEqual([]);
  });
});
