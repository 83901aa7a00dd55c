import { defineConfig } from "vitest/config";
import everyday from "../../../vitest.config.ts";

export default defineConfig({ test: { ...everyday.test, include: ["test/long/autopilot/*.long.ts"], maxWorkers: 1 } });
