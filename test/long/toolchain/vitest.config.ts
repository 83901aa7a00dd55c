import { defineConfig } from "vitest/config";
import everyday from "../../../vitest.config.ts";

export default defineConfig({
  test: { ...everyday.test, include: ["test/long/toolchain/*.long.ts"], maxWorkers: 1, testTimeout: 600_000 },
});
