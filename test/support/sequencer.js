import { sortBy } from 'es-toolkit';
import { BaseSequencer } from 'vitest/node';

/** The longest files, with those that mostly wait for a clock kept apart, so that no core stands idle. */
const FIRST = [
  'e2e/github/pull-request', // waits
  'e2e/fix/offers',
  'properties/fix',
  'properties/skipping',
  'e2e/image/faults', // waits
  'e2e/golden/fix',
  'e2e/explore/switches',
  'properties/secrets/secrets',
  'e2e/github/comment', // waits
  'properties/checked/checked',
  'e2e/locate/values',
  'e2e/golden/action', // waits
  'cases/cases',
  'e2e/fix/several-sources',
  'e2e/source/clock', // waits
  'e2e/golden/reports',
  'e2e/tools/programs', // waits
];

function rankOf({ moduleId }) {
  const rank = FIRST.findIndex((name) => moduleId.endsWith(`/test/${name}.test.js`));
  return rank < 0 ? FIRST.length : rank;
}

/** In a fresh checkout Vitest goes by a file's size, and would leave a short file that takes long for last. */
export class Sequencer extends BaseSequencer {
  async sort(files) {
    return sortBy(await super.sort(files), [rankOf]);
  }
}
