export default {
  roots: ['test'],
  testMatch: ['**/*.test.js'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2022', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } } },
    ],
  },
  maxWorkers: '100%',
  globalSetup: './test/support/global-setup.js',
  // Tests start real programs, and runners can be slow; speed is for the benchmarks to judge.
  testTimeout: 180_000,
};
