import { commandsIn } from '../../support/commands.js';
import { finding, fix, print, times } from '../../support/outcomes.js';

const commands = async (parts) => commandsIn(await print('github', parts));
const many = (count, level) => times(count, (index) => finding({ name: `${level}${index}`, level }));

test('a finding becomes one command, whatever its file is called', async () => {
  const location = { file: 'a,b:100%.yaml', line: 3 };
  expect(await commands({ findings: [finding({ location, fix: fix() })] })).toEqual([
    {
      command: 'error',
      file: 'a,b:100%.yaml',
      line: '3',
      title: 'arch-lint: arch-mismatch',
      message: 'Deployment web stays Pending\nthe pod selects amd64\nVerified fix: Drop the pin',
    },
  ]);
});

test('ten of each level all show', async () => {
  const shown = await commands({ findings: [...many(10, 'notice'), ...many(10, 'warning'), ...many(10, 'error')] });
  expect(shown.map(({ title }) => title)).toEqual(times(30, () => 'arch-lint: arch-mismatch'));
});

test('past the caps, failures come first and the last notice counts what is left out', async () => {
  const findings = [...many(10, 'notice'), ...many(3, 'warning'), ...many(25, 'error')];
  const shown = await commands({ findings, failures: [{ source: 'db', message: 'Helm failed' }] });
  expect(shown.map(({ command }) => command[0]).join('')).toBe('eeeeeeeeeewwwnnnnnnnnnn');
  expect(shown[0].message).toBe('db: Helm failed');
  expect(shown.at(-1).message).toContain('Left out: 16 errors, 1 notice.');
});

test('a long message is cut where the runner would cut it, between characters', async () => {
  const [{ message }] = await commands({ findings: [finding({ message: '🎉'.repeat(5000) })] });
  expect(message).toBe(`${'🎉'.repeat(2047)}…`);
});
