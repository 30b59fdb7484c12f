import { placesIn, pod, TAINTED } from './support.js';

const PIN = 'nodeSelector:\n  kubernetes.io/arch: amd64 # here';
const HERE = 'kubernetes.io/arch: amd64 # here';

describe('manifests', () => {
  const asJson = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web' },
    spec: {
      containers: [{ name: 'main', image: 'example.com/app:1' }],
      nodeSelector: { 'kubernetes.io/arch': 'amd64' },
    },
  };

  test.each([
    ['after other documents', `---\n# nothing\n---\n${pod('', 'other')}...\n---\n${pod(PIN)}`, HERE],
    ['in a file saved on Windows', `\uFEFF---\n# nothing\n---\n${pod(PIN)}`.replaceAll('\n', '\r\n'), HERE],
    ['in the last of two duplicate keys', pod(`${PIN.replace('here', 'not')}\n${PIN}`), HERE],
    ['where an anchor defines it', `x: &pin\n  ${HERE}\n${pod('nodeSelector: *pin')}`, HERE],
    ['where a merge key takes it from', `x: &pin\n  ${HERE}\n${pod('nodeSelector: {<<: *pin}')}`, HERE],
    [
      'in a JSON List',
      JSON.stringify(
        { apiVersion: 'v1', kind: 'List', items: [{ ...asJson, kind: 'Other', spec: {} }, asJson] },
        null,
        2,
      ),
      '"kubernetes.io/arch": "amd64"',
    ],
  ])('a pin is found %s', async (_, text, line) => {
    expect(await placesIn({ 'app.yaml': text }, { paths: ['app.yaml'] })).toEqual([[`app.yaml: ${line}`]]);
  });

  test("a missing toleration is put on the pod's spec", async () => {
    const options = { paths: ['app.yaml'], cluster: TAINTED, rule: 'untolerated-taint' };
    expect(await placesIn({ 'app.yaml': pod('') }, options)).toEqual([['app.yaml: spec:']]);
  });

  test('standard input has no location', async () => {
    expect(await placesIn({}, { paths: ['-'], stdin: pod(PIN) })).toEqual([[undefined]]);
  });
});

describe('kustomizations', () => {
  const OVERLAY = 'overlay/kustomization.yaml';
  const patch = `apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  nodeSelector:\n    ${HERE}\n`;
  const inline = (text) => `|\n${text.replace(/^(?=.)/gm, '      ')}`;
  const build = (overlay, base, files, options) =>
    placesIn(
      {
        'base/kustomization.yaml': 'resources: [web.yaml]\n',
        'base/web.yaml': base,
        [OVERLAY]: `resources: [../base]\n${overlay}`,
        'overlay/pin.yaml': patch,
        ...files,
      },
      { paths: ['overlay'], ...options },
    );

  test.each([
    ['the resource, under a new name', 'namePrefix: prod-\nnamespace: prod\n', pod(PIN), `base/web.yaml: ${HERE}`],
    ['the patch that added it', 'nameSuffix: -a\npatches: [{path: pin.yaml}]\n', pod(''), `overlay/pin.yaml: ${HERE}`],
    ['the patch that repeats it', 'patchesStrategicMerge: [pin.yaml]\n', pod(PIN), `overlay/pin.yaml: ${HERE}`],
    [
      'the resource, where the patch selects other objects',
      'patches: [{path: pin.yaml, target: {labelSelector: a=b}}]\n',
      pod(PIN),
      `base/web.yaml: ${HERE}`,
    ],
    ['an inline patch', `patches:\n  - patch: ${inline(patch)}`, pod(''), `${OVERLAY}: ${HERE}`],
    [
      'a JSON patch',
      `patches:\n  - target: {kind: Pod, name: w.*}\n    patch: ${inline('- op: replace\n  path: /spec/nodeSelector/kubernetes.io~1arch\n  value: s390x\n')}`,
      pod(PIN),
      `${OVERLAY}: value: s390x`,
    ],
    ["a component's patch", 'components: [../part]\n', pod(''), `part/pin.yaml: ${HERE}`],
    [
      'the nearest parent, where a replacement wrote it',
      'replacements:\n  - source: {kind: Pod, fieldPath: metadata.name}\n    targets: [{select: {kind: Pod}, fieldPaths: ["spec.nodeSelector.[kubernetes.io/arch]"]}]\n',
      pod(PIN),
      'base/web.yaml: nodeSelector:',
    ],
    [
      'no line, where a patch renamed the object',
      `patches:\n  - target: {kind: Pod}\n    patch: '[{"op": "replace", "path": "/metadata/name", "value": "other"}]'\n`,
      pod(PIN),
      OVERLAY,
    ],
  ])('a pin is put on %s', async (_, overlay, base, place) => {
    const component = {
      'part/kustomization.yaml': 'kind: Component\npatches: [{path: pin.yaml}]\n',
      'part/pin.yaml': patch,
    };
    const [[location]] = await build(overlay, base, component);
    expect(location).toBe(place);
  });

  test('a patch has the resource as related', async () => {
    expect(await build('patches: [{path: pin.yaml}]\n', pod(''))).toEqual([
      [`overlay/pin.yaml: ${HERE}`, 'base/web.yaml: spec:'],
    ]);
  });

  test('an image is put on the entry that replaced it', async () => {
    const overlay = 'images:\n  - name: example.com/app\n    newName: example.com/x86\n';
    const [[location]] = await build(overlay, pod(''), {}, { rule: 'image-platform-mismatch' });
    expect(location).toBe(`${OVERLAY}: newName: example.com/x86`);
  });

  test('a container is known by its name when a patch puts another before it', async () => {
    const sidecar = pod('containers: [{name: sidecar, image: "example.com/app:1"}]');
    const base = pod('containers:\n  - name: main\n    image: example.com/x86:1');
    const places = await build(
      'patches: [{path: pin.yaml}]\n',
      base,
      { 'overlay/pin.yaml': sidecar },
      { rule: 'image-platform-mismatch' },
    );
    expect(places).toEqual([['base/web.yaml: image: example.com/x86:1']]);
  });
});
