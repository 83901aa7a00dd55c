import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const main = fileURLToPath(new URL("main.ts", import.meta.url));

function start(signal: AbortSignal, ...args: string[]) {
  const { VITEST: _, ...env } = process.env;
  return new Promise((resolve) => {
    execFile(process.execPath, ["--import=tsx", main, ...args], { env, signal }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test("the walk-through passes all six of its steps", { timeout: 900_000 }, async ({ signal }) => {
  const { code, stdout, stderr } = await start(signal, "--check");
  expect(code, stdout + stderr).toBe(0);
  expect(stdout.match(/^\d(?=\. )/gm)).toEqual(["1", "2", "3", "4", "5", "6"]);
  expect(stdout).toMatch(/orders-db was Ready after \d+\.\d s.*Every check passed/s);
});

test("an unknown flag is wrong usage", async ({ signal }) => {
  expect(await start(signal, "--chek")).toMatchObject({ code: 2, stderr: expect.stringMatching(/--chek.*Usage/s) });
});
