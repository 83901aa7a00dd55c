import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,operators,examples,scripts,test}/**/*.test.ts"],
    globalSetup: ["src/testing/setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    // Workspaces reach the package through a link. This lets Node load it untransformed, as it does for a user.
    server: { deps: { external: [/\/dist\/.*\.js$/] } },
  },
});
