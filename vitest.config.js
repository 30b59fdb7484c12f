import { availableParallelism } from 'node:os';
import { Sequencer } from './test/support/sequencer.js';

export default {
  test: {
    include: ['test/**/*.test.js'],
    globals: true,
    globalSetup: 'test/support/global-setup.js',
    setupFiles: 'test/support/setup.js',
    // A worker keeps its modules from one file to the next, and Node loads the bundle as it does for users.
    isolate: false,
    server: { deps: { external: [/\/build\/[^/]+\.js$/] } },
    // One more than the cores, since some tests wait for a clock.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: Sequencer },
    // Tests start real programs, and runners can be slow; speed is for the benchmarks to judge.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
};
