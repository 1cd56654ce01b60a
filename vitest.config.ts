import { defineConfig } from 'vitest/config';

export default defineConfig({
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  test: {
    include: ['test/unit/**/*.test.{ts,tsx}'],
    globalSetup: ['test/rig/confinement-setup.ts'],
    setupFiles: ['test/rig/unit-setup.ts'],
    // The default leaves a core free, which on two cores means one file at a time.
    maxWorkers: '100%',
    testTimeout: 20_000,
  },
});
