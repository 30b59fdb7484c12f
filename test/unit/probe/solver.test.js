import { Solver } from '../../../src/probe/explore/solver.ts';
import { dotted } from '../../../src/support/keys.ts';
import { outlined } from '../render/helm/chart.js';

/** The ways to reach a pod behind a condition. A value that was made up ends in a question mark. */
function plansFor(condition, values, { inside = '', files, count = 1 } = {}) {
  const { outline, template } = outlined(`{{ ${condition} }}\nkind: Pod\n${inside}{{ end }}`, values, files);
  const plans = new Solver(outline, [template], true).plans(
    template.documents[0].kinds[0].conditions,
    [],
    count,
    template,
  );
  const spell = ({ path, value, isMadeUp }) => `${dotted(path)}=${JSON.stringify(value)}${isMadeUp ? '?' : ''}`;
  return plans.map((changes) => changes.map(spell).sort().join(' '));
}

test.each([
  ['if .Values.live', { live: true }, ['']],
  ['if .Values.live', { live: false }, ['live=true']],
  ['if and .Values.a (not .Values.b)', { a: false, b: true }, ['a=true b=false']],
  ['if not (or .Values.a .Values.b)', { a: true, b: false }, ['a=false']],
  ['if eq .Values.mode "many"', { mode: 'one' }, ['mode="many"']],
  ['if gt (int .Values.size) 2', { size: 1 }, ['size=3']],
  ['with .Values.port', { port: null }, ['port=8080?']],
  ['if and .Values.live (not .Values.live)', { live: false }, []],
])('%s, from %j, is met by %j', (condition, values, wanted) => {
  expect(plansFor(condition, values)).toEqual(wanted);
});

test('a switch comes before a value that has to be made up', () => {
  const plans = plansFor('if or .Values.live .Values.name', { live: false, name: '' }, { count: 2 });
  expect(plans).toEqual(['live=true', 'name="placeholder"?']);
});

test('what the chart requires is given, in a form that its schema names', () => {
  const inside = '{{ required "Name a tier" .Values.tier }}';
  const files = { 'values.schema.json': JSON.stringify({ properties: { tier: { enum: ['', 'gold'] } } }) };
  expect(plansFor('if .Values.live', { live: false, tier: '' }, { inside, files })).toEqual(['live=true tier="gold"']);
});

test('a switch that the chart refuses beside another turns that one off', () => {
  const inside = '{{ if .Values.rival }}{{ fail "one or the other" }}{{ end }}';
  expect(plansFor('if .Values.live', { live: false, rival: true }, { inside })).toEqual(['live=true rival=false']);
});

test("a list's entry is the example that values.yaml has in a comment", () => {
  expect(plansFor('range .Values.jobs', 'jobs: []\n# - name: nightly\n')).toEqual(['jobs=[{"name":"nightly"}]?']);
});
