import { APP_IMAGE, project, workload } from '../../support/project.js';
import { cases, nodes, pool, QUIET, RECREATE, saying } from './support.js';

describe('a host port', () => {
  const busy = pool('busy', { hostPortsInUse: [9100, '53/UDP'] });
  const BUSY = { pools: [busy] };
  const BOTH = { pools: [busy, pool('free')] };
  const opening = (port, more) => ({ ...RECREATE, pod: { containers: [{ ports: [port] }], ...more } });
  const exporter = opening({ containerPort: 80, hostPort: 9100 });
  const daemon = { kind: 'DaemonSet', pod: exporter.pod };
  const taken = { found: ['error host-port-taken app'], verdict: 'unschedulable' };
  cases([
    ['may be in use', BUSY, [exporter], { ...taken, line: 'hostPort: 9100' }],
    ['is any port under hostNetwork', BUSY, [opening({ containerPort: 9100 }, { hostNetwork: true })], taken],
    ['is no other container port', BUSY, [opening({ containerPort: 9100 })], QUIET],
    ['goes by protocol', BUSY, [opening({ containerPort: 53, hostPort: 53 })], QUIET],
    ['leaves a Deployment the other pools', BOTH, [exporter], { ...QUIET, pools: ['free'] }],
    ['stops a DaemonSet on any pool', BOTH, [daemon], { ...taken, text: saying('Pending on busy') }],
  ]);
});

describe('runAsNonRoot', () => {
  const NON_ROOT = { runAsNonRoot: true };
  const secured = (securityContext, own) => ({ pod: { securityContext, containers: [{ securityContext: own }] } });
  const stops = { found: ['error non-root-conflict app'], verdict: 'cannot-start', line: 'runAsUser: 0' };
  const rootInit = {
    pod: { securityContext: { ...NON_ROOT, runAsUser: 9 }, initContainers: [{ securityContext: { runAsUser: 0 } }] },
  };
  cases([
    ['stops user 0', nodes(1), [secured({ ...NON_ROOT, runAsUser: 0 })], stops],
    ['is inherited by an init container', nodes(1), [rootInit], { ...stops, text: saying('init0') }],
    ['can be lifted by a container', nodes(1), [secured(NON_ROOT, { runAsNonRoot: false, runAsUser: 0 })], QUIET],
    ["minds the container's user first", nodes(1), [secured({ runAsUser: 0 }, { ...NON_ROOT, runAsUser: 9 })], QUIET],
    ['is not judged for an image of unknown user', nodes(1), [secured(NON_ROOT)], QUIET],
  ]);

  test("goes by the image's user, unless the platform assigns one", async () => {
    const users = { none: '', root: 'root', zero: '0:9', named: 'web:9', numeric: '9:web' };
    const image = (name) => APP_IMAGE.replace('app', name);
    const names = Object.keys(users);
    const folder = project({
      'app.yaml': names.map((name) =>
        workload({ name, pod: { securityContext: NON_ROOT, containers: [{ image: image(name) }] } }),
      ),
      'arch-lint.lock.yaml': {
        version: 1,
        images: Object.fromEntries(
          names.map((name) => [image(name), { platforms: ['linux/amd64'], user: users[name] }]),
        ),
      },
      'assigning.yaml': nodes(1, { admission: { assignedUserIds: {} } }),
    });
    const { findings } = await folder.check('app.yaml', '-p', 'amd64', '-p', 'assigning.yaml', '--no-fixes');
    expect(findings.map(({ rule, object, profile }) => `${rule} ${object.name} ${profile}`).sort()).toEqual(
      ['named', 'none', 'root', 'zero'].map((name) => `non-root-conflict ${name} amd64`),
    );
  });
});
