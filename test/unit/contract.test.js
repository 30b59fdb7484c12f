import { readdirSync } from 'node:fs';
import path from 'node:path';
import { createProgram } from '../../src/hosts/cli/main.ts';
import { builtInRules } from '../../src/config/policies/rules.ts';
import { PROJECT } from '../support/tools.js';

// Users' configs and scripts name these. Add to the lists; never take from them.
const RELEASED_RULES = {
  error: `arch-mismatch selector-mismatch untolerated-taint insufficient-resources topology-key-missing
    replicas-do-not-fit release-does-not-fit invalid-field removed-api missing-class image-platform-mismatch
    image-binary-mismatch forbidden-toleration protected-namespace pod-security platform-restriction`,
  warning: `rollout-deadlock pod-affinity-unmet needs-scale-up daemonset-gap unknown-arch image-arm32-only
    image-not-found image-unverified spawned-pod-mismatch arch-specific-download arch-table-gap nothing-rendered
    no-placement-knob ignored-value`,
  notice: 'deprecated-label needless-arch-pin platform-advisory',
};
const RELEASED_COMMANDS = 'check fix lock profile policy explain init';
const RELEASED_FLAGS = `--profile --arch --taint --values --set --set-string --namespace --release-name --kube-version
  --images --offline --require-images --deep --arch-table --policy --base --fail-on --config --no-fixes --shard
  --no-cache --limit --format --output -p -f -n -o`;

const words = (text) => text.split(/\s+/);

test.each(Object.entries(RELEASED_RULES))('the released rules of level %s still have it', (level, ids) => {
  const built = builtInRules().filter((rule) => rule.level === level);
  expect(built.map(({ id }) => id)).toEqual(expect.arrayContaining(words(ids)));
});

test('every released command and flag is still there', () => {
  const { commands } = createProgram();
  expect(commands.map((command) => command.name())).toEqual(expect.arrayContaining(words(RELEASED_COMMANDS)));
  expect(commands[0].options.flatMap(({ long, short }) => [long, short])).toEqual(
    expect.arrayContaining(words(RELEASED_FLAGS)),
  );
});

test('every rule has advice, and a Rego test in its folder', () => {
  const lacking = builtInRules().filter(({ id, group, advice }) => {
    const files = readdirSync(path.join(PROJECT, 'policies/rules', group, id));
    return !advice || !files.some((file) => file.endsWith('_test.rego'));
  });
  expect(lacking).toEqual([]);
});
