import { defineConfig } from "vitest/config";
import everyday from "../../../vitest.config.ts";

export default defineConfig({
  test: { ...everyday.test, include: ["test/long/doctor/*.long.ts"], maxWorkers: 1, testTimeout: 300_000 },
});
