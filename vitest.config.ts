import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,operators,examples,test}/**/*.test.ts"],
    globalSetup: ["src/testing/setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
});
