import { expect, test } from "vitest";
import { limitFilesFor } from "./limit-files.ts";

test("limits are stated as cgroup v2 states them", () => {
  expect(limitFilesFor({})).toEqual({ "cpu.max": "max 100000\n", "memory.max": "max\n" });
  expect(limitFilesFor({ resources: { limits: { cpu: "1500m", memory: "256Mi" } } })).toEqual({
    "cpu.max": "150000 100000\n",
    "memory.max": "268435456\n",
  });
});
