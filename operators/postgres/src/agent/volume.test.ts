import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { Volume } from "./volume.ts";
import { lockVolume } from "./volume-lock.ts";

let root: string;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "volume-"));
  return () => rmSync(root, { recursive: true });
});

const fill = (id: bigint) => async (dir: string) => {
  mkdirSync(join(dir, "global"));
  writeFileSync(join(dir, "PG_VERSION"), "16\n");
  writeFileSync(join(dir, "global/pg_control"), new BigUint64Array([id]));
};
const idOn = async (major = 16) => (await new Volume(root, major, "claim").inspect()).data?.system.id;

test("a copy that fails leaves the old data, and one that a crash left behind is no data", async () => {
  const volume = new Volume(root, 16, "claim");
  mkdirSync(join(root, "16/staging"), { recursive: true });
  await fill(5n)(join(root, "16/staging"));
  expect(await idOn()).toBeUndefined();
  await volume.replaceData(fill(1n));
  await expect(volume.replaceData((dir) => fill(2n)(dir).then(() => Promise.reject(new Error("cut"))))).rejects.toThrow(
    "cut",
  );
  expect([await idOn(), readdirSync(join(root, "16"))]).toEqual(["1", ["data"]]);
});

test("a crash between the two renames brings the old data back", async () => {
  await new Volume(root, 16, "claim").replaceData(fill(2n ** 63n + 1n));
  renameSync(join(root, "16/data"), join(root, "16/replaced"));
  expect(await idOn()).toBe("9223372036854775809");
});

test("data of another major is seen, and damaged data is an error rather than none", async () => {
  await new Volume(root, 16, "claim").replaceData(fill(1n));
  expect(await idOn(17)).toBe("1");
  rmSync(join(root, "16/data/global/pg_control"));
  await expect(idOn()).rejects.toThrow(/pg_control/);
});

test("the incarnation outlives a restart and a new copy, but not a move to another claim", async () => {
  const under = async (claim: string) => {
    const volume = new Volume(root, 16, claim);
    await volume.inspect();
    await volume.replaceData(fill(1n));
    return volume.incarnation;
  };
  const first = await under("claim");
  expect(await under("claim")).toBe(first);
  expect(await under("restored")).not.toBe(first);
});

test("state of an unknown format is left alone", async () => {
  writeFileSync(join(root, "member.json"), '{"format":2}');
  await expect(idOn()).rejects.toThrow(/member.json has a format that/);
});

test("a volume has one agent at a time, and a dead one's lock is taken over", async () => {
  writeFileSync(join(root, "agent.sock"), "");
  expect([await lockVolume(root), await lockVolume(root)]).toEqual([true, false]);
});
