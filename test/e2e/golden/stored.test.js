// Users keep files like these. stored/input/team.tar.gz was built from stored/input/policies by 1.0.0: never rebuild it.
import { copyOf, expectGolden, expectOutput, run, transcript } from './support.js';

async function expectStoredReport(folder) {
  const result = await run(folder, ['--offline', '--format', 'json']);
  expect(result.status).toBe(2);
  expectOutput('stored', 'report.json', result);
}

test('a config, profile, image lock and policy bundle of version 1 keep their effect', async () => {
  await expectStoredReport(copyOf('stored'));
});

test("the bundle's source, compiled with today's library, gives the same report", async () => {
  const folder = copyOf('stored');
  const config = folder.read('.arch-lint.yaml').replace('[team.tar.gz]', '[policies]');
  await expectStoredReport(folder.write({ '.arch-lint.yaml': config, 'team.tar.gz': '' }));
});

test('the profile is shown with all that it extends', async () => {
  const command = ['profile', 'show', 'clusters/prod.yaml'];
  expectGolden('stored', 'profile.txt', transcript(command, await run(copyOf('stored'), command)));
});
