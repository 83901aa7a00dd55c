import { expect, test } from "vitest";
import { dueBetween, outdated } from "./backup-schedule.ts";
import { parseSchedule } from "./cron.ts";

async function due(lines: object, since: string, now: string) {
  const schedules = [];
  for (const [type, line] of Object.entries(lines))
    schedules.push([type, await parseSchedule("", line, "Europe/Berlin")]);
  return dueBetween(schedules, new Date(since), new Date(now)).map(([type, time]) => `${type} ${time.toISOString()}`);
}

test("a schedule follows its zone's clock, in summer and in winter", async () => {
  const nightly = { Full: "0 1 * * *" };
  expect(await due(nightly, "2030-07-01T12:00Z", "2030-07-01T22:59Z")).toEqual([]);
  expect(await due(nightly, "2030-07-01T12:00Z", "2030-07-01T23:00Z")).toEqual(["Full 2030-07-01T23:00:00.000Z"]);
  expect(await due(nightly, "2030-01-01T12:00Z", "2030-01-02T00:00Z")).toEqual(["Full 2030-01-02T00:00:00.000Z"]);
});

test("a week of missed runs makes one full backup and one snapshot", async () => {
  const lines = { Full: "0 1 * * sun", Differential: "0 1 * * wed", Incremental: "0 * * * *", Snapshot: "0 2 * * *" };
  const types = async (now) => (await due(lines, "2030-07-01T12:00Z", now)).map((each) => each.split(" ")[0]);
  expect(await types("2030-07-04T12:00Z")).toEqual(["Differential", "Snapshot"]);
  expect(await types("2030-07-08T12:00Z")).toEqual(["Full", "Snapshot"]);
});

test("a snapshot goes only once its own archive no longer has its WAL, and ten records stay", () => {
  const backup = (name, type, status) => ({
    metadata: { name },
    spec: { type },
    status: { phase: "Succeeded", archive: "now", finished: "2030-01-01T00:00:00Z", ...status },
  });
  const own = [
    ...Array.from({ length: 11 }, (_, at) => backup(`full-${at}`, "Full", {})),
    backup("running", "Full", { phase: "Running" }),
    backup("recent", "Snapshot", { finished: "2030-01-03T00:00:00Z" }),
    backup("of-an-earlier-archive", "Snapshot", { archive: "earlier" }),
    backup("old", "Snapshot", {}),
  ];
  const names = (survey) => outdated(own, { archive: "now", survey }).map(({ metadata }) => metadata.name);
  expect(names({ oldest: "2030-01-02T00:00:00Z" })).toEqual(["full-10", "old"]);
  expect(names({})).toEqual(["full-10"]);
});
